"""Trade matrices for tests, and ways to read a fit by country name."""

from dataclasses import astuple, is_dataclass

import numpy as np
from hypothesis import strategies as st

from krafty_lib.trade.fit import fit_years
from krafty_lib.trade.matrix import Recipe, TradeMatrix, Trader

CHICKEN, WHEAT = 1058, 15
YEARS = range(2010, 2024)


def matrix_of(routes, year=2020, regions=None):
    """A matrix from {(exporter, importer): amount}, where countries are names."""
    codes = {name: int.from_bytes(name.encode()[:7].ljust(7)) for ends in routes for name in ends}
    traders = {code: Trader(name, region=(regions or {}).get(name)) for name, code in codes.items()}
    ends = np.array([[codes[name] for name in route] for route in routes]).T
    return TradeMatrix.of_routes(year, ends, np.array(list(routes.values()), float), traders)


def fit_last(*years, name="default", k=None, seed=0):
    """The fit of the last of these matrices."""
    return list(fit_years(years, Recipe(name, k, seed)))[-1]


def three_markets():
    """Sellers A, B and C have eight customers each; D sells scraps to twenty small buyers."""
    routes = {(seller, f"{seller}{n}"): 1000 + n for seller in "ABC" for n in range(8)}
    return routes | {("D", f"tiny{n}"): 0.01 for n in range(20)}


@st.composite
def matrices(draw, year=2020):
    """Up to 12 countries, with amounts that often tie or differ by many orders."""
    country = st.sampled_from("ABCDEFGHIJKL")
    route = st.tuples(country, country).filter(lambda ends: ends[0] != ends[1])
    amount = st.sampled_from([1, 2, 1e6]) | st.floats(1e-3, 1e9)
    return matrix_of(draw(st.dictionaries(route, amount, min_size=1, max_size=40)), year)


histories = st.tuples(matrices(2001), matrices(2002), matrices(2005))


def mates(matrix, fit, country):
    """The names of all in a country's cluster."""
    label = fit.labels[matrix.names.index(country)]
    return {name for name, other in zip(matrix.names, fit.labels, strict=True) if other == label}


def cluster_of(matrix, fit, country):
    return fit.clusters[fit.labels[matrix.names.index(country)]]


def assert_same(a, b):
    """Two fits agree in every bit of every field."""
    assert is_dataclass(a)
    np.testing.assert_equal(astuple(a), astuple(b))
