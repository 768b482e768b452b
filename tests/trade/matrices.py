"""Trade matrices for tests, and ways to read a fit by country name."""

from dataclasses import astuple, is_dataclass

import numpy as np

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


def random_years(seed, years=(2001, 2002, 2005)):
    """Up to 12 countries a year, with amounts that often tie or differ by many orders."""
    rng, matrices = np.random.default_rng(seed), []
    for year in years:
        countries = list("ABCDEFGHIJKL"[: rng.integers(2, 13)])
        amounts = [1, 2, 1e6, *10 ** rng.uniform(-3, 9, 3)]
        routes = [rng.permutation(countries)[:2].tolist() for _ in range(int(40 ** rng.random()))]
        matrices.append(matrix_of({tuple(ends): rng.choice(amounts) for ends in routes}, year))
    return matrices


def names_in(matrix):
    return [name.removeprefix("the ") for name in matrix.names]


def mates(matrix, fit, country):
    """The names of all in a country's cluster."""
    label = fit.labels[names_in(matrix).index(country)]
    return {
        name for name, other in zip(names_in(matrix), fit.labels, strict=True) if other == label
    }


def cluster_of(matrix, fit, country):
    return fit.clusters[fit.labels[names_in(matrix).index(country)]]


def assert_same(a, b):
    """Two fits agree in every bit of every field."""
    assert is_dataclass(a)
    np.testing.assert_equal(astuple(a), astuple(b))
