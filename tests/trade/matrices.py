"""Trade matrices for tests, and ways to read a fit by country name."""

from dataclasses import astuple, is_dataclass

import numpy as np
from hypothesis import strategies as st

from krafty_lib.trade.matrix import TradeMatrix

CHICKEN, WHEAT, SOYA = 1058, 15, 236
YEARS = range(2010, 2024)


def matrix_of(routes, year=2020):
    """A matrix from {(exporter, importer): amount}, where countries are names."""
    names = sorted({name for route in routes for name in route})
    ends = np.array([[names.index(name) for name in route] for route in sorted(routes)])
    return TradeMatrix(
        year=year,
        countries=np.array([int.from_bytes(name.encode()[:7].ljust(7)) for name in names]),
        names=tuple(names),
        exporters=ends[:, 0],
        importers=ends[:, 1],
        amounts=np.array([float(routes[route]) for route in sorted(routes)]),
    )


def three_markets():
    """Sellers A, B and C have eight customers each; D sells scraps to twenty small buyers."""
    routes = {(seller, f"{seller}{n}"): 1000 + n for seller in "ABC" for n in range(8)}
    return routes | {("D", f"tiny{n}"): 0.01 for n in range(20)}


@st.composite
def matrices(draw):
    """Up to 12 countries, with amounts that often tie or differ by many orders."""
    country = st.sampled_from("ABCDEFGHIJKL")
    route = st.tuples(country, country).filter(lambda ends: ends[0] != ends[1])
    amount = st.sampled_from([1, 2, 1e6]) | st.floats(1e-3, 1e9)
    return matrix_of(draw(st.dictionaries(route, amount, min_size=1, max_size=40)))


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
