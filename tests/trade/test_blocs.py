"""The default recipe's rules, on planted markets and on real trade."""

import numpy as np
import pytest
from hypothesis import given

from krafty_lib.trade.blocs import SIZEABLE_SHARE, fit_blocs
from krafty_lib.trade.fit import fit_year
from krafty_lib.trade.matrix import Recipe
from krafty_lib.trade.sides import SideFlows
from tests.trade.matrices import CHICKEN, WHEAT, YEARS, mates, matrices, matrix_of, three_markets


def customers(seller):
    return {f"{seller}{n}" for n in range(8)}


def test_planted_markets_are_found():
    matrix = matrix_of(three_markets())
    fit = fit_year(matrix, Recipe())
    for seller in "ABC":
        assert mates(matrix, fit, seller) == {seller}
        assert mates(matrix, fit, f"{seller}0") == customers(seller)
    assert mates(matrix, fit, "D") == {"D", *(f"tiny{n}" for n in range(20))}
    assert fit.note is None


def test_a_smallish_buyer_joins_a_bloc_only_if_it_is_like_the_members():
    scattered = {(f"tiny{n}", "odd"): 1 for n in range(3)}
    matrix = matrix_of(three_markets() | scattered | {("A", "alike"): 3})
    fit = fit_year(matrix, Recipe())
    assert "alike" in mates(matrix, fit, "A0")
    assert "odd" in mates(matrix, fit, "D")


def test_a_giant_with_customers_of_its_own_stands_alone():
    """Even when the usual number of blocs is taken by larger groups."""
    routes = {
        (f"{market}{n}", f"to{market}{buyer}"): 100
        for market in "ABC"
        for n in range(4)
        for buyer in range(5)
    }
    matrix = matrix_of(routes | {("loner", "captive"): 300})
    fit = fit_year(matrix, Recipe())
    assert mates(matrix, fit, "loner") == {"loner"}
    assert mates(matrix, fit, "A0") == {"A0", "A1", "A2", "A3"}


def test_a_buyer_that_sells_some_on_goes_by_its_suppliers():
    resale = {("B0", customer): 40 for customer in customers("A")}
    matrix = matrix_of(three_markets() | resale)
    fit = fit_year(matrix, Recipe())
    assert fit.is_in_export_bloc[matrix.names.index("B0")]
    assert mates(matrix, fit, "B0") == customers("B")


def assert_no_sizeable_trader_is_small(matrix, fit):
    shares = matrix.to_dense() / matrix.amounts.sum()
    is_small = ~fit.is_in_export_bloc & ~fit.is_in_import_bloc
    larger_side = np.maximum(shares.sum(axis=0), shares.sum(axis=1))
    assert larger_side[is_small].max(initial=0) < SIZEABLE_SHARE * 1.001


@given(matrices())
def test_no_sizeable_trader_is_ever_small(matrix):
    assert_no_sizeable_trader_is_small(matrix, fit_year(matrix, Recipe()))


@pytest.mark.parametrize("item", [CHICKEN, WHEAT])
def test_no_sizeable_trader_is_small_in_the_sample(fitted, item):
    for year in YEARS:
        assert_no_sizeable_trader_is_small(*fitted(item, year))


def test_draws_are_assigned_one_by_one(sample):
    for view in fit_blocs(*SideFlows.both_sides(sample[WHEAT, 2020])):
        shares = view.flows.shares
        other = shares[::-1]
        together = view.assign(np.column_stack([shares, other]))
        assert together[:, 0].tolist() == view.states.tolist()
        assert together[:, 1].tolist() == view.assign(other[:, None])[:, 0].tolist()
        assert together[:, 1].tolist() != view.states.tolist()
