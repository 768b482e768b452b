"""The scoreboard's measures, and the bars that the default recipe must clear on them."""

from functools import partial

import numpy as np
import pytest

from benchmarks.clusters.data import MAIN_ITEMS, read_matrices
from benchmarks.clusters.measures import hides_a_giant, next_year_fit, score_item
from benchmarks.clusters.scoreboard import METHODS, mean_scores
from tests.trade.matrices import matrix_of, three_markets


@pytest.fixture(scope="module")
def scores_of(shared_data):
    matrices = read_matrices(shared_data / "fao_exports.parquet", list(MAIN_ITEMS))
    return lambda name: mean_scores(
        list(map(partial(score_item, METHODS[name]), matrices.values()))
    )


def test_true_markets_predict_imports_perfectly_and_singletons_not_at_all():
    matrix = matrix_of(three_markets())
    markets = np.unique([name[0] for name in matrix.names], return_inverse=True)[1]
    assert next_year_fit(matrix, markets, matrix)[1] == pytest.approx(1)
    assert next_year_fit(matrix, np.arange(len(markets)), matrix) == pytest.approx((0, 0))
    assert hides_a_giant(matrix, markets)
    assert not hides_a_giant(matrix, np.arange(len(markets)))


@pytest.mark.slow
def test_louvain_scores_as_an_independent_implementation_found(scores_of):
    scores = scores_of("louvain")
    assert scores.hidden_giants == 1
    assert scores.mean_k == pytest.approx(6.1, abs=0.1)
    assert scores.largest_cluster == pytest.approx(0.34, abs=0.01)
    assert (scores.persistence, scores.top_30) == pytest.approx((0.51, 0.66), abs=0.015)
    assert (scores.next_year_fit, scores.export_fit) == pytest.approx((0.074, -0.001), abs=0.002)
    assert (scores.seed_agreement, scores.noise_agreement) == pytest.approx((0.87, 0.88), abs=0.04)


@pytest.mark.slow
def test_the_default_recipe_clears_every_bar_at_once(scores_of):
    scores = scores_of("default")
    assert scores.hidden_giants == 0
    assert scores.seed_agreement == 1
    assert scores.noise_agreement >= 0.95
    assert scores.mean_k <= 14
    assert scores.largest_cluster <= 0.45
    assert scores.persistence >= 0.74
    assert scores.next_year_fit >= 0.085
    assert scores.top_30 >= 0.64
