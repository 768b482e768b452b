"""What must not change a result."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse
from sklearn.base import clone
from sklearn.metrics import adjusted_rand_score
from threadpoolctl import threadpool_limits

from krafty_lib import Krafty, Mase, make_mixture
from tests.method.partitions import same_partition

MODELS = [
    Krafty(),
    Krafty(5, view_clusters=3),
    Krafty(k_rule="zhu-ghodsi", view_clusters=3, final_step="agglomerative"),
    Krafty(input="vectors", view_clusters=3),
    Mase(input="scaled", view_clusters=3, final_step="agglomerative"),
]
seeds = st.integers(0, 9999)


def murky_views(rng, n_rows=120):
    """Views so noisy that any dependence on order would show."""
    data = make_mixture(n_rows, 7, (3, 3, 3), n_features=4, variance=1, random_state=rng)
    return [*data.views[:2], data.view_labels[2]]


def assert_same_fit(first, second, rows=slice(None)):
    assert np.array_equal(first.singular_values_, second.singular_values_)
    assert np.array_equal(first.labels_[rows], second.labels_)
    assert np.array_equal(first.confidence_[rows], second.confidence_)


@pytest.mark.parametrize("model", MODELS, ids=str)
@settings(max_examples=2)
@given(seeds, st.permutations(range(3)), st.booleans())
def test_the_order_of_rows_and_views_changes_no_bit(model, seed, view_order, weighted):
    rng = np.random.default_rng(seed)
    views, rows = murky_views(rng), rng.permutation(120)
    weights = rng.random(120) if weighted else np.ones(120)
    first = clone(model).fit(views, sample_weight=weights)
    second = clone(model).fit([views[v][rows] for v in view_order], sample_weight=weights[rows])
    assert_same_fit(first, second, rows)
    assert np.array_equal(first.cells_[:, view_order], second.cells_)


@settings(max_examples=25)
@given(seeds, st.sampled_from([Krafty(), Krafty(3), Mase(3), Krafty(k_rule="zhu-ghodsi")]))
def test_tied_cells_are_cut_by_content_and_not_by_order(seed, model):
    rng = np.random.default_rng(seed)
    views, rows = rng.integers(4, size=(2, 24)), rng.permutation(24)
    second = clone(model).fit([views[1][rows], views[0][rows]])
    assert_same_fit(clone(model).fit(list(views)), second, rows)


@pytest.mark.slow
def test_a_sampled_fit_depends_on_neither_order_nor_threads():
    rng = np.random.default_rng(0)
    views, rows = murky_views(rng, 25_000), rng.permutation(25_000)
    with threadpool_limits(1):
        first = Krafty(view_clusters=3).fit(views)
    with threadpool_limits(4):
        second = Krafty(view_clusters=3).fit([view[rows] for view in views])
    assert_same_fit(first, second, rows)


@pytest.mark.parametrize("model", MODELS, ids=str)
def test_sparse_and_column_major_views_equal_plain_ones(model):
    views = [np.where(view > -0.5, view, 0) for view in murky_views(np.random.default_rng(0))]
    stored = [sparse.csc_matrix(views[0]), np.asfortranarray(views[1]), views[2]]
    first, second = clone(model).fit(views), clone(model).fit(stored)
    assert np.array_equal(first.labels_, second.labels_)
    assert first.singular_values_ == pytest.approx(second.singular_values_)


@pytest.mark.parametrize("model", MODELS, ids=str)
def test_rows_of_weight_zero_shape_nothing(model):
    views = murky_views(np.random.default_rng(1))
    views[0][:20] += 50
    views[2][:5] = 7
    weighted = clone(model).fit(views, sample_weight=np.arange(120) >= 20)
    without = clone(model).fit([view[20:] for view in views])
    assert np.array_equal(weighted.labels_[20:], without.labels_)
    assert np.array_equal(weighted.labels_[:20], without.predict([view[:20] for view in views]))


@pytest.mark.parametrize("kind", ["labels", "vectors"])
def test_whole_weights_act_as_repeated_rows(kind):
    views = make_mixture(200, random_state=0).views
    repeats = np.random.default_rng(0).integers(1, 4, 200)
    weighted = Krafty(input=kind).fit(views, sample_weight=repeats)
    repeated = Krafty(input=kind).fit([np.repeat(view, repeats, axis=0) for view in views])
    assert np.array_equal(np.repeat(weighted.labels_, repeats), repeated.labels_)
    assert weighted.singular_values_ == pytest.approx(repeated.singular_values_, abs=1e-3)


@pytest.mark.parametrize("scale", [1e-200, 1e200])
@pytest.mark.parametrize("kind", ["labels", "vectors"])
def test_the_scale_of_weights_and_features_is_immaterial(scale, kind):
    data = make_mixture(300, random_state=0)
    weights = np.random.default_rng(0).lognormal(size=300) * scale
    model = Krafty(input=kind).fit([data.views[0] * scale, data.views[1]], sample_weight=weights)
    assert adjusted_rand_score(data.labels, model.labels_) > 0.99


def test_a_large_offset_is_immaterial():
    data = make_mixture(300, random_state=0)
    assert same_partition(Krafty().fit_predict([view + 1e9 for view in data.views]), data.labels)
