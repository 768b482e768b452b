"""Following clusters through time."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.sparse import csr_array
from sklearn.metrics import adjusted_rand_score

from krafty_lib import KraftyTracker
from krafty_lib.method.core.product import MAX_SIDE
from krafty_lib.method.core.scree import chord_elbow

CENTRES = np.random.default_rng(0).normal(size=(2, 4, 10))


def crossing_views(groups, seed, sigma=0.2):
    """Two noisy views with four clusters each, whose cells are the groups."""
    rng = np.random.default_rng(seed)
    return [
        centres[labels] + rng.normal(scale=sigma, size=(len(groups), 10))
        for centres, labels in zip(CENTRES, np.divmod(groups * 7 % 16, 4), strict=True)
    ]


@pytest.mark.parametrize("k", [2, 4, 9, 14])
def test_k_is_found_beyond_the_views_own(k):
    groups = np.arange(210) % k
    found = KraftyTracker().update(crossing_views(groups, k))
    assert found.n_clusters == k
    assert adjusted_rand_score(groups, found.ids) == 1


def test_a_long_floor_of_noise_adds_no_cluster():
    groups = np.arange(600) % 6
    found = KraftyTracker().update(crossing_views(groups, 0, sigma=0.7))
    assert found.n_clusters == 6
    assert adjusted_rand_score(groups, found.ids) > 0.95


def test_k_follows_a_cliff_at_once_and_a_smooth_scree_step_by_step():
    smooth = np.arange(1.0, 200) ** -0.6
    elbow = chord_elbow(smooth)
    assert [chord_elbow(smooth, elbow + off) - elbow for off in (-6, 0, 20)] == [-5, 0, 19]
    assert chord_elbow(np.array([1.0] + [0.5] * 11 + [0.05] * 100), last=3) == 12


def test_mase_cannot_count_past_the_sum_of_the_views():
    views = list(np.divmod(np.arange(160) % 16, 4))
    assert KraftyTracker().update(views).n_clusters == 16
    assert KraftyTracker(joint="mase").update(views).n_clusters <= 8


def test_ids_last_while_rows_come_go_and_move():
    rng, groups, tracker = np.random.default_rng(1), np.arange(150) % 6, KraftyTracker()
    id_of = {}
    for time in range(6):
        groups[time] = (groups[time] + 1) % 6
        rows = rng.permutation(150)[:110]
        found = tracker.update(crossing_views(groups[rows], time), rows=rows.tolist())
        for group, id_ in zip(groups[rows], found.ids, strict=True):
            assert id_of.setdefault(group, id_) == id_
    assert sorted(id_of.values()) == [1, 2, 3, 4, 5, 6]


def test_a_split_gets_a_new_id_and_an_ended_id_is_never_reused():
    tracker = KraftyTracker(memory=0)
    years = "aaaaaabbbbbb", "aaaaccbbbbbb", "aaaaaabbbbbb", "aaaaccbbbbbb"
    assert [sorted(tracker.update([list(year)]).stability) for year in years] == [
        [1, 2],
        [1, 2, 3],
        [1, 2],
        [1, 2, 4],
    ]


def test_a_giant_keeps_its_id_when_its_small_companions_leave_together():
    tracker, sizes = KraftyTracker(memory=0), [50] + [1] * 11
    before = tracker.update([list("aaaaaabbbbbb")], id_weight=sizes).ids
    after = tracker.update([list("acccccbbbbbb")], id_weight=sizes).ids
    assert (after == before).tolist() == [True] + [False] * 5 + [True] * 6


def test_a_large_row_that_joins_a_larger_cluster_takes_its_id():
    tracker, sizes = KraftyTracker(memory=0), [4] + [1] * 11
    before = tracker.update([list("abbbbbbccccc")], id_weight=sizes).ids
    after = tracker.update([list("bbbbbbbccccc")], id_weight=sizes).ids
    assert (after == before).tolist() == [False] + [True] * 11


@given(st.integers(0, 99))
@settings(max_examples=10)
def test_the_order_of_rows_changes_no_cluster(seed):
    rng, trackers = np.random.default_rng(seed), (KraftyTracker(5), KraftyTracker(5))
    for _ in range(3):
        points, order = rng.normal(size=(40, 3)), rng.permutation(40)
        plain = trackers[0].update([points])
        shuffled = trackers[1].update([points[order]], rows=order.tolist())
        assert adjusted_rand_score(plain.ids[order], shuffled.ids) == 1


def test_consensus_is_steadier_under_noise_than_one_run():
    def agreement(n_runs, seed):
        rng = np.random.default_rng(seed)
        points = rng.normal(size=(100, 4))
        copies = points, points + rng.normal(scale=0.05, size=points.shape)
        found = (KraftyTracker(8, n_runs=n_runs).update([each]).ids for each in copies)
        return adjusted_rand_score(*found)

    assert np.mean([agreement(24, seed) - agreement(1, seed) for seed in range(10)]) > 0


def wavering(tracker, time, **options):
    """Whether a row that leans a little to the second cluster stays in the first."""
    views = [[[1, 0]] * 20 + [[0, 1]] * 20]
    tracker.update([[[1, 0], *views[0]]], time=0)
    ids = tracker.update([[[1, 1.1], *views[0]]], time=time, **options).ids
    return ids[0] == ids[1]


def test_loyalty_holds_a_wavering_row_and_fades_with_time():
    assert wavering(KraftyTracker(2, likeness="cosine"), time=1)
    assert not wavering(KraftyTracker(2, likeness="cosine"), time=1, loyalty=0)
    assert not wavering(KraftyTracker(2, likeness="cosine"), time=10)


def test_a_row_between_clusters_or_far_from_all_has_low_confidence():
    rows = [[1, 0, 0]] * 30 + [[0, 1, 0]] * 30 + [[1, 1, 0], [0, 0, 1]]
    confidence = KraftyTracker(2, likeness="cosine").update([rows]).confidence
    assert confidence[:60].min() > 0.95
    assert confidence[60:].max() < 0.75


def test_many_rows_of_narrow_views_need_no_gram_matrix():
    groups = np.arange(MAX_SIDE + 1) % 6
    assert adjusted_rand_score(groups, KraftyTracker().update([groups % 2, groups % 3]).ids) == 1


def test_a_series_is_matched_to_the_rows_by_name():
    weights = pd.Series({"r": 98, "q": 1, "p": 1})
    found = KraftyTracker(2).update([list("aab")], rows="pqr", sample_weight=weights)
    assert found.singular_values[:2] ** 2 == pytest.approx([0.98, 0.02])


def test_frames_name_the_rows_and_sparse_equals_dense():
    groups = np.arange(40) % 4
    views = crossing_views(groups, 0)
    frames = [pd.DataFrame(view, index=range(100, 140)) for view in views]
    found = KraftyTracker().update(frames)
    assert found.rows == tuple(range(100, 140))
    assert KraftyTracker().update(list(map(csr_array, views))).ids.tolist() == found.ids.tolist()
    with pytest.raises(ValueError, match="indexes differ"):
        KraftyTracker().update([frames[0], frames[1][::-1]])


@pytest.mark.parametrize(
    ("views", "options", "message"),
    [
        ([[1, 2], [1, 2, 3]], {}, "must have 2 rows"),
        ([[[1.0], [np.nan]]], {}, r"views\[0\] contains NaN"),
        ([[0.5, 1.5]], {}, "must hold labels"),
        ([["a", None]], {}, "missing label"),
        ([["a", np.nan]], {}, "missing label"),
        ([[1, 2]], {"sample_weight": pd.Series([1, 1], [1, 2])}, "lacks 1 rows"),
        ([[[1], ["x"]]], {}, "must hold numbers"),
        (np.eye(2), {}, "must be a list"),
        ([[1, 2]], {"rows": "aa"}, "must differ"),
        ([[1, 2]], {"time": 0}, "0 follows 0"),
        ([[1, 2]], {"sample_weight": [1, 0]}, "above zero"),
        ([[1, 2]], {"loyalty": -1}, "not below zero"),
        ([[1, 2]], {"id_weight": [1, 0]}, "id_weight must be above zero"),
        ([np.arange(6000)], {}, "at most 5,000"),
    ],
)
def test_bad_input_is_refused_and_changes_nothing(views, options, message):
    tracker = KraftyTracker()
    tracker.update([[1, 2]])
    with pytest.raises(ValueError, match=message):
        tracker.update(views, **options)
    again = tracker.update([[1, 2]])
    assert (again.time, again.ids.tolist()) == (1, [1, 2])
