"""Real clusters, read as a trade economist would."""

import pytest

from benchmarks.clusters.data import read_matrices
from krafty_lib.trade.fit import fit_year
from krafty_lib.trade.matrix import Recipe
from tests.trade.matrices import CHICKEN, SOYA, WHEAT, YEARS, cluster_of, mates


@pytest.mark.parametrize("year", YEARS)
def test_chicken_exporters_are_not_among_small_islands(fitted, year):
    matrix, fit = fitted(CHICKEN, year)
    for seller in ("Brazil", "United States"):
        assert len(mates(matrix, fit, seller)) <= 15
        assert cluster_of(matrix, fit, seller).name.startswith("Sells to")
    assert "Tuvalu" not in mates(matrix, fit, "Brazil")
    assert "Lesotho" not in mates(matrix, fit, "Thailand")


@pytest.mark.parametrize("year", YEARS)
def test_polands_chicken_trade_is_european(fitted, year):
    polands = mates(*fitted(CHICKEN, year), "Poland")
    assert {"Netherlands", "Germany", "Belgium", "Hungary", "Italy", "Spain"} <= polands
    assert not polands & {"Brazil", "United States", "Argentina", "Japan", "Mexico"}


@pytest.mark.parametrize("year", YEARS)
def test_the_gulf_buys_its_chicken_from_brazil(fitted, year):
    matrix, fit = fitted(CHICKEN, year)
    assert {"Qatar", "Kuwait"} <= mates(matrix, fit, "United Arab Emirates")
    assert cluster_of(matrix, fit, "Kuwait").name.startswith("Buys from Brazil")


@pytest.mark.parametrize("year", YEARS)
def test_wheat_buyers_follow_their_suppliers(fitted, year):
    matrix, fit = fitted(WHEAT, year)
    assert "Viet Nam" in mates(matrix, fit, "Indonesia")
    # In two years drought cut Australia's crop, and South-East Asia turned to the Black Sea.
    supplier = "Ukraine" if year in (2019, 2020) else "Australia"
    assert supplier in cluster_of(matrix, fit, "Indonesia").name
    assert "Guatemala" in mates(matrix, fit, "Mexico")
    assert "United States" in cluster_of(matrix, fit, "Mexico").name


def test_wheat_sellers_split_into_black_sea_pacific_and_european(fitted):
    matrix, fit = fitted(WHEAT, 2021)
    assert {"Ukraine", "Romania"} <= mates(matrix, fit, "Russia")
    assert {"Canada", "Australia"} <= mates(matrix, fit, "United States")
    assert {"Germany", "Poland"} <= mates(matrix, fit, "France")
    assert len({cluster_of(matrix, fit, each) for each in ("Russia", "Canada", "France")}) == 3


def test_central_asia_buys_its_wheat_from_kazakhstan(fitted):
    matrix, fit = fitted(WHEAT, 2022)
    assert {"Tajikistan", "Afghanistan"} <= mates(matrix, fit, "Uzbekistan")
    assert cluster_of(matrix, fit, "Uzbekistan").name == "Buys from Kazakhstan; few exports"


def test_soya_goes_from_the_americas_to_china(shared_data):
    for matrix in read_matrices(shared_data / "fao_exports.parquet", [SOYA])[SOYA]:
        fit = fit_year(matrix, Recipe())
        for seller in ("Brazil", "United States of America"):
            assert cluster_of(matrix, fit, seller).name.startswith("Sells to China, mainland")
        assert cluster_of(matrix, fit, "China, mainland").name.startswith("Buys from")
