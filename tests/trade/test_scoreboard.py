"""The scoreboard's measures, and the default recipe beside a baseline on them."""

import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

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


def test_the_default_recipe_beats_grouping_by_top_supplier(sample):
    items = [list(sample[CHICKEN].values())]
    ours, baseline = (score_method(name, items, 1) for name in ("default", "top-supplier"))
    assert ours["persistence"] > baseline["persistence"] + 0.1
    assert ours["undone"] < baseline["undone"]
    assert ours["fit"] > baseline["fit"]
    assert ours["hidden_giants"] == 0


@pytest.mark.parametrize("item", [CHICKEN, WHEAT])
def test_low_confidence_foretells_moves(sample, fitted, item):
    fits = [fitted(item, year)[1] for year in sample[item]]
    confidence, moved = np.array(moves_by_confidence(list(sample[item].values()), fits)).T
    assert moved[confidence < 0.6].mean() > 3 * moved[confidence > 0.8].mean()
