"""One side of a year's trade: whom each country sells to, or whom it buys from."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar, Self

import numpy as np
from scipy.sparse import csr_array

from krafty_lib.method.arrays import Floats, Ints
from krafty_lib.trade.matrix import TradeMatrix
from krafty_lib.trade.results import Scree, Side

# Shares keep this many binary digits, so that a change of unit can't tip a tie by its rounding.
SHARE_BITS = 24

# A view's scree holds this many singular values, as in the paper.
VIEW_SCREE_LENGTH = 20


@dataclass(frozen=True, eq=False)
class SideFlows:
    """Route r is the share `shares[r]` of world trade, between `owners[r]` and `partners[r]`."""

    side: Side
    n_countries: int
    owners: Ints
    partners: Ints
    shares: Floats

    @classmethod
    def both_sides(cls, matrix: TradeMatrix) -> tuple[Self, Self]:
        """Exports and imports, with their routes in the same order."""
        fractions, exponents = np.frexp(matrix.amounts / matrix.amounts.sum())
        shares = np.ldexp(np.round(np.ldexp(fractions, SHARE_BITS)), exponents - SHARE_BITS)
        n = len(matrix.countries)
        return (
            cls("export", n, matrix.exporters, matrix.importers, shares),
            cls("import", n, matrix.importers, matrix.exporters, shares),
        )

    @cached_property
    def table(self) -> Floats:
        """Countries in rows, their partners in columns."""
        table = np.zeros((self.n_countries, self.n_countries))
        table[self.owners, self.partners] = self.shares
        return table

    @cached_property
    def sizes(self) -> Floats:
        """Each country's share of world trade on this side."""
        sizes: Floats = self.table.sum(axis=1)
        return sizes

    def totals(self, values: Floats) -> Floats:
        """Sum (routes, draws) values by country, to (countries, draws)."""
        totals: Floats = self.project(values, np.ones((1, self.n_countries)))[0]
        return totals

    def project(self, values: Floats, directions: Floats) -> Floats:
        """Multiply each country's row by (k, partners) directions, in every draw at once.

        `values` is (routes, draws), and the result (k, countries, draws).
        """
        k, n_routes = len(directions), len(self.shares)
        rows = np.arange(k)[:, None] * self.n_countries + self.owners
        columns = np.tile(np.arange(n_routes), k)
        operator = csr_array(
            (directions[:, self.partners].ravel(), (rows.ravel(), columns)),
            shape=(k * self.n_countries, n_routes),
        )
        projected: Floats = (operator @ values).reshape(k, self.n_countries, -1)
        return projected


@dataclass(frozen=True, eq=False)
class View(ABC):
    """A fitted model of one side, which puts each country in a state: a row of `centres`."""

    flows: SideFlows
    centres: Floats
    scree: Scree

    # Whether state 0 stands for too little trade to count.
    has_few: ClassVar[bool] = False

    @cached_property
    def states(self) -> Ints:
        return self.assign(self.flows.shares[:, None])[:, 0]

    @abstractmethod
    def assign(self, shares: Floats) -> Ints:
        """The (countries, draws) states that other (routes, draws) shares would get."""


def unit_rows(rows: Floats) -> Floats:
    """Scale each row to length one; a row of zeros stays so."""
    lengths = np.linalg.norm(rows, axis=1, keepdims=True)
    scaled: Floats = rows / np.where(lengths > 0, lengths, 1)
    return scaled


def numbering_by_trade(labels: Ints, trade: Floats) -> Ints:
    """For each old label, a new one: 0 for the group with the most trade, unused labels last."""
    totals = np.where(np.bincount(labels) > 0, np.bincount(labels, trade), -1)
    return np.argsort(np.argsort(-totals, kind="stable"))


def by_trade(labels: Ints, trade: Floats) -> Ints:
    """Renumber groups from 0 by falling trade."""
    renumbered: Ints = numbering_by_trade(labels, trade)[labels]
    return renumbered
