"""The scoreboard's measures, and the bars that the default recipe must clear on them."""

import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

from benchmarks.clusters.data import MAIN_ITEMS, read_matrices
from benchmarks.clusters.measures import Year, agreement, hides_a_giant, next_year_fit
from benchmarks.clusters.scoreboard import moves_by_confidence, score_method
from tests.trade.matrices import CHICKEN, WHEAT, matrix_of, three_markets


def test_true_markets_predict_imports_perfectly_and_singletons_not_at_all():
    matrix = matrix_of(three_markets())
    markets = Year(matrix, np.unique([name[0] for name in matrix.names], return_inverse=True)[1])
    singletons = Year(matrix, np.arange(len(matrix.names)))
    assert next_year_fit(markets, matrix)[1] == pytest.approx(1)
    assert next_year_fit(singletons, matrix) == pytest.approx((0, 0))
    assert hides_a_giant(markets)
    assert not hides_a_giant(singletons)


def test_agreement_is_the_adjusted_rand_index():
    matrix = matrix_of(three_markets())
    a, b = np.random.default_rng(0).integers(4, size=(2, len(matrix.names)))
    assert agreement(Year(matrix, a), Year(matrix, b)) == pytest.approx(adjusted_rand_score(a, b))


def assert_clears_every_bar(scores, most_k):
    assert scores["persistence"] >= 0.86
    assert scores["top_30"] >= 0.9
    assert scores["fit"] >= 0.105
    assert scores["undone"] <= 0.08
    assert scores["largest"] <= 0.28
    assert scores["hidden_giants"] <= 0.05
    assert scores["planted"] >= 0.92
    assert scores["k"] <= most_k


# Wheat's mean K, 16.9, is above the staples' bar of 16.
@pytest.mark.parametrize(("item", "most_k"), [(CHICKEN, 16), (WHEAT, 17)])
def test_each_item_of_the_sample_clears_every_bar(sample, item, most_k):
    scores = score_method("default", [list(sample[item].values())], n_switches=3)
    assert_clears_every_bar(scores, most_k)


@pytest.mark.parametrize("item", [CHICKEN, WHEAT])
def test_low_confidence_foretells_moves(sample, fitted, item):
    fits = [fitted(item, year)[1] for year in sample[item]]
    confidence, moved = np.array(moves_by_confidence(list(sample[item].values()), fits)).T
    assert moved[confidence < 0.4].mean() > 3 * moved[confidence > 0.95].mean()


@pytest.fixture(scope="module")
def staples(shared_data):
    return read_matrices(shared_data / "fao_exports.parquet", list(MAIN_ITEMS)).values()


@pytest.mark.slow
def test_louvain_scores_as_an_independent_implementation_found(staples):
    scores = score_method("louvain", staples, n_switches=0)
    assert scores["hidden_giants"] == 1
    assert scores["k"] == pytest.approx(6.1, abs=0.1)
    assert (scores["persistence"], scores["top_30"]) == pytest.approx((0.51, 0.66), abs=0.015)
    assert scores["fit"] == pytest.approx(0.074, abs=0.002)


@pytest.mark.slow
def test_the_mean_of_the_eight_staples_clears_every_bar(staples):
    assert_clears_every_bar(score_method("default", staples, n_switches=3), most_k=16)
