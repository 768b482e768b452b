"""Memory stays linear, and what can't is refused."""

import tracemalloc

import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

from krafty_lib import Krafty, Mase, make_labels, make_mixture
from tests.method.partitions import flipped, same_partition


def fit_with_peak(views):
    tracemalloc.start()
    try:
        return Krafty().fit(views), tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def test_eight_views_of_ten_clusters_cost_only_their_occupied_cells():
    views = np.random.default_rng(0).integers(10, size=(8, 20_000))
    model, peak = fit_with_peak(list(views))
    assert same_partition(model.labels_, 10 ** np.arange(8) @ views)
    assert peak < 20e6


@pytest.mark.slow
def test_the_floor_is_found_among_thousands_of_stray_cells():
    rng = np.random.default_rng(0)
    data = make_labels(20_000, 25, (10,) * 8, random_state=rng)
    model = Krafty().fit([flipped(view, 0.1, rng) for view in data.views])
    assert np.count_nonzero(model.singular_values_) > 4000
    assert model.n_clusters_ == 25
    assert adjusted_rand_score(data.labels, model.labels_) > 0.99


@pytest.mark.slow
def test_a_million_rows_take_less_memory_than_their_views():
    data = make_mixture(1_000_000, 10, variance=1, random_state=0)
    model, peak = fit_with_peak(data.views)
    assert model.n_clusters_ == 10
    assert adjusted_rand_score(data.labels, model.labels_) > 0.99
    assert peak < sum(view.nbytes for view in data.views)


@pytest.mark.slow
def test_a_rare_joint_cluster_survives_sampling():
    data = make_mixture(100_000, 5, shares=[1, 1, 1, 1, 0.001], variance=0.5, random_state=0)
    model = Krafty(view_clusters=4).fit(data.views)
    assert model.n_clusters_ == 5
    assert (model.labels_[data.labels == 4] == 4).all()


@pytest.mark.slow
def test_agglomeration_refuses_too_many_distinct_rows_but_not_repeated_ones():
    data = make_mixture(20_001, n_features=4, variance=0.01, random_state=0)
    model = Krafty(8, input="vectors", view_clusters=4, final_step="agglomerative")
    with pytest.raises(ValueError, match="stops at 20,000 distinct rows; these views have 20,001"):
        model.fit(data.views)
    assert same_partition(model.fit_predict(data.view_labels), data.labels)


def test_a_joint_matrix_too_large_to_decompose_names_its_views():
    views = list(np.random.default_rng(0).integers(10, size=(8, 6000)))
    with pytest.raises(ValueError, match=r"too large.*100,000,000 columns \(view 0 has 10, "):
        Krafty(input="vectors").fit(views)
    with pytest.raises(ValueError, match=r"too large.*view 1 has 6,000"):
        Mase().fit([views[0], np.arange(6000)])


@pytest.mark.slow
def test_a_given_k_is_refined_however_many_cells_the_views_make():
    data = make_mixture(3000, 3, (3,) * 4, n_features=5, variance=0.3, random_state=0)
    model = Krafty(3, view_clusters=20, n_init=1).fit(data.views)
    assert len(set(zip(*model.view_labels_, strict=True))) > 1000
    assert adjusted_rand_score(data.labels, model.labels_) > 0.99


@pytest.mark.slow
def test_uneven_errors_over_many_rows_do_not_move_the_cut_from_a_plain_step():
    rng = np.random.default_rng(0)
    data = make_labels(50_000, 25, (10,) * 8, random_state=rng)
    rates = np.geomspace(0.06, 0.001, 8)[:, None]
    confused = (data.views + (rng.random((8, 50_000)) < rates)) % 10
    assert Krafty().fit([flipped(view, 0.02, rng) for view in confused]).n_clusters_ == 25
