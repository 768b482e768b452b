"""The sample's clusters, read as a trade economist would."""

import numpy as np
import pytest

from benchmarks.clusters.measures import Year, movers
from krafty_lib.trade.matrix import TradeMatrix
from tests.trade.matrices import CHICKEN, WHEAT, YEARS, cluster_of, fit_last, mates


@pytest.mark.parametrize("year", YEARS)
def test_chicken_exporters_are_not_among_small_islands(fitted, year):
    matrix, fit = fitted(CHICKEN, year)
    for seller in ("Brazil", "United States"):
        assert len(mates(matrix, fit, seller)) <= 15
        assert cluster_of(matrix, fit, seller).claim.role == "exporters"


@pytest.mark.parametrize("year", YEARS)
def test_polands_chicken_trade_is_european(fitted, year):
    polands = mates(*fitted(CHICKEN, year), "Poland")
    assert "Netherlands" in polands
    assert not polands & {"Brazil", "United States", "Argentina", "Japan", "Mexico"}


@pytest.mark.parametrize("year", YEARS)
def test_the_gulf_buys_its_chicken_from_brazil(fitted, year):
    matrix, fit = fitted(CHICKEN, year)
    assert {"Qatar", "Kuwait"} <= mates(matrix, fit, "United Arab Emirates")
    assert cluster_of(matrix, fit, "Kuwait").name.endswith(("from Brazil", "from South America"))


@pytest.mark.parametrize("year", YEARS)
def test_wheat_sellers_split_into_black_sea_pacific_and_european(fitted, year):
    matrix, fit = fitted(WHEAT, year)
    assert "Ukraine" in mates(matrix, fit, "Russia")
    assert "Canada" in mates(matrix, fit, "United States")
    assert len({cluster_of(matrix, fit, each) for each in ("Russia", "Canada", "France")}) == 3


def test_central_asias_wheat_buyers_are_together(fitted):
    matrix, fit = fitted(WHEAT, 2022)
    assert {"Tajikistan", "Afghanistan"} <= mates(matrix, fit, "Uzbekistan")
    assert cluster_of(matrix, fit, "Uzbekistan").name.endswith(("Kazakhstan", "Central Asia"))


def test_brazils_wheat_is_not_said_to_come_from_north_america(fitted):
    name = cluster_of(*fitted(WHEAT, 2023), "Brazil").name
    assert "Canada" not in name
    assert "United States" not in name


@pytest.mark.parametrize("year", [2022, 2023])
def test_russia_stays_among_the_sellers_and_its_customers_among_its_customers(fitted, year):
    matrix, fit = fitted(WHEAT, year)
    assert cluster_of(matrix, fit, "Russia").id == cluster_of(*fitted(WHEAT, 2021), "Russia").id
    assert cluster_of(matrix, fit, "Russia").claim.role == "exporters"
    suppliers = matrix.to_dense().T
    for country in ("Egypt", "Türkiye", "Azerbaijan", "Georgia", "Armenia"):
        theirs = suppliers[fit.labels == fit.labels[matrix.names.index(country)]]
        assert matrix.names[theirs.sum(axis=0).argmax()] == "Russia", country


@pytest.mark.slow
def test_a_silence_with_held_routes_moves_no_customer(sample):
    """As if Russia had been silent in 2019, with and without its routes of 2018."""
    *earlier, last, real = (sample[WHEAT][year] for year in range(2015, 2020))
    traders = {
        code: trader
        for matrix in (last, real)
        for code, trader in zip(matrix.countries.tolist(), matrix.traders, strict=True)
    }

    def routes(matrix, of_russia):
        ends = matrix.countries[[matrix.exporters, matrix.importers]]
        return np.vstack([ends, matrix.amounts])[:, (ends[0] == 185) == of_russia]

    def moved(*parts):
        rows = np.hstack(parts)
        matrix = TradeMatrix.of_routes(2019, rows[:2].astype(int), rows[2], traders)
        before = Year(last, fit_last(*earlier, last).labels)
        return movers(before, Year(matrix, fit_last(*earlier, last, matrix).labels))

    flows = last.to_dense()
    depends = flows[last.names.index("Russia")] > 0.5 * flows.sum(axis=0)
    customers = set(last.countries[depends & (flows.sum(axis=0) > 0.002)].tolist())
    customers -= moved(routes(real, False), routes(real, True))
    assert len(customers) >= 5
    assert not customers & moved(routes(real, False), routes(last, True))
    assert customers & moved(routes(real, False))
