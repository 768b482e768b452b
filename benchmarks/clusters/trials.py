"""Changes that are planted in real trade, to see what the clusters make of them."""

from collections.abc import Iterator, Sequence
from copy import deepcopy
from dataclasses import replace
from typing import Protocol

import numpy as np

from benchmarks.clusters.data import YEARS
from benchmarks.clusters.measures import Year, movers
from krafty_lib.method.arrays import Ints
from krafty_lib.trade.matrix import TradeMatrix

NOISE_SIGMA = 0.1
# An importer whose suppliers are switched has this share of world trade, and twice its exports.
SIZEABLE = 0.005
# Its new suppliers have less than this share in common with its old ones.
DIFFERENT = 0.2


class Follower(Protocol):
    """A way of clustering that is given one year after another."""

    def __call__(self, matrix: TradeMatrix) -> Ints: ...


def follow(
    follower: Follower, matrices: Sequence[TradeMatrix], n_switches: int = 0
) -> tuple[list[Year], list[bool]]:
    """The scored years' clusters, and whether each planted switch moved its importer that year."""
    years, found = [], []
    for matrix in matrices:
        before = deepcopy(follower) if years and n_switches else None
        labels = follower(matrix)
        if matrix.year in YEARS:
            years.append(Year(matrix, labels))
        if before:
            for code, planted in switches(years[-1], years[-2], n_switches):
                found.append(code in movers(years[-2], Year(planted, deepcopy(before)(planted))))
    return years, found


def switches(year: Year, earlier: Year, count: int) -> Iterator[tuple[int, TradeMatrix]]:
    """Importers, each with the year's trade if it had the suppliers of one in another cluster."""
    matrix, flows = year.matrix, year.matrix.to_dense()
    rng = np.random.default_rng([matrix.year, len(matrix.amounts)])
    imports = flows.sum(axis=0)
    traded_before = np.isin(matrix.countries, earlier.matrix.countries)
    mainly_buys = imports > 2 * flows.sum(axis=1)
    sizeable = np.flatnonzero((imports >= SIZEABLE) & mainly_buys & traded_before)
    suppliers = flows[:, sizeable] / imports[sizeable]
    overlaps = np.minimum(suppliers[:, :, None], suppliers[:, None]).sum(axis=0)
    can_swap = (overlaps < DIFFERENT) & (year.labels[sizeable, None] != year.labels[sizeable])
    traders = dict(zip(matrix.countries.tolist(), matrix.traders, strict=True))
    for chosen in rng.permutation(np.flatnonzero(can_swap.any(axis=1)))[:count]:
        importer, donor = sizeable[chosen], rng.choice(np.flatnonzero(can_swap[chosen]))
        planted = flows.copy()
        planted[:, importer] = suppliers[:, donor] * imports[importer]
        planted[importer, importer] = 0
        ends = np.array(planted.nonzero())
        yield (
            int(matrix.countries[importer]),
            TradeMatrix.of_routes(matrix.year, matrix.countries[ends], planted[*ends], traders),
        )


def with_noise(matrix: TradeMatrix, draw: int = 0) -> TradeMatrix:
    rng = np.random.default_rng([matrix.year, len(matrix.amounts), draw])
    factors = rng.lognormal(sigma=NOISE_SIGMA, size=len(matrix.amounts))
    return replace(matrix, amounts=matrix.amounts * factors)
