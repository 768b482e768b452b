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


def murky_views(rng, n_rows=90):
    """Views so noisy that any dependence on order would show."""
    data = make_mixture(n_rows, 7, (3, 3, 3), n_features=4, variance=1, random_state=rng)
    return [*(np.where(view > -1, view, 0) for view in data.views[:2]), data.view_labels[2]]


def assert_same_fit(first, second, rows=slice(None)):
    assert np.array_equal(first.singular_values_, second.singular_values_)
    assert np.array_equal(first.labels_[rows], second.labels_)
    assert np.array_equal(first.confidence_[rows], second.confidence_)


@pytest.fixture(scope="module", params=range(len(MODELS)), ids=list(map(str, MODELS)))
def plain(request):
    """A model, views and weights of its own (equal for every second model), and its fit."""
    rng, model = np.random.default_rng(request.param), MODELS[request.param]
    views, weights = murky_views(rng), rng.random(90) ** (request.param % 2)
    return model, views, weights, clone(model).fit(views, sample_weight=weights)


def test_the_order_of_rows_and_views_changes_no_bit(plain):
    model, views, weights, first = plain
    rows, view_order = np.random.default_rng(0).permutation(90), [1, 2, 0]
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


def test_sparse_and_column_major_views_equal_plain_ones(plain):
    model, views, weights, first = plain
    stored = [sparse.csc_matrix(views[0]), np.asfortranarray(views[1]), views[2]]
    second = clone(model).fit(stored, sample_weight=weights)
    assert np.array_equal(first.labels_, second.labels_)
    assert first.singular_values_ == pytest.approx(second.singular_values_)


def test_rows_of_weight_zero_shape_nothing(plain):
    model, views, weights, without = plain
    strays = [views[0][:20] + 50, views[1][20:40], np.arange(20) % 5]
    padded = [np.concatenate(parts) for parts in zip(strays, views, strict=True)]
    weighted = clone(model).fit(padded, sample_weight=np.append(np.zeros(20), weights))
    assert np.array_equal(weighted.labels_[20:], without.labels_)
    assert np.array_equal(weighted.labels_[:20], without.predict(strays))


@pytest.mark.parametrize("kind", ["labels", "vectors"])
def test_whole_weights_act_as_repeated_rows(kind):
    views = make_mixture(80, 4, (2, 2), random_state=0).views
    repeats = np.random.default_rng(0).integers(1, 4, 80)
    weighted = Krafty(input=kind).fit(views, sample_weight=repeats)
    repeated = Krafty(input=kind).fit([np.repeat(view, repeats, axis=0) for view in views])
    assert np.array_equal(np.repeat(weighted.labels_, repeats), repeated.labels_)
    assert weighted.singular_values_ == pytest.approx(repeated.singular_values_, abs=1e-3)


@pytest.mark.parametrize("scale", [1e-200, 1e200])
@pytest.mark.parametrize("kind", ["labels", "vectors"])
def test_the_scale_of_weights_and_features_is_immaterial(scale, kind):
    data = make_mixture(100, 4, (2, 2), random_state=0)
    weights = np.random.default_rng(0).lognormal(size=100) * scale
    model = Krafty(input=kind).fit([data.views[0] * scale, data.views[1]], sample_weight=weights)
    assert adjusted_rand_score(data.labels, model.labels_) > 0.99


def test_a_large_offset_is_immaterial():
    data = make_mixture(100, 4, (2, 2), random_state=0)
    assert same_partition(Krafty().fit_predict([view + 1e9 for view in data.views]), data.labels)
