"""What a fit is given: an item's trade, year by year, and the recipe to apply."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple, Self

import numpy as np

from krafty_lib.method.arrays import Floats, Ints

RecipeName = Literal["default", "paper"]

# Raise this when the same trade and recipe would give other clusters: refreshes then refit all.
METHOD_VERSION = 3

# Shares keep this many binary digits, so that a change of unit can't tip a tie by its rounding.
SHARE_BITS = 24


@dataclass(frozen=True)
class Recipe:
    """`k` fixes the number of clusters. Under "default", `seed` turns only the map."""

    name: RecipeName = "default"
    k: int | None = None
    seed: int = 0


class Trader(NamedTuple):
    """What clusters are named from. Geography never decides who is in one.

    `name` is as it stands inside a sentence: "the Netherlands".
    """

    name: str
    iso3: str | None = None
    region: str | None = None


@dataclass(frozen=True, eq=False)
class TradeMatrix:
    """The routes of one item and year, without self-trade; every amount is positive.

    `countries` holds the sorted codes of all that trade, and `traders` describes them. `exporters`
    and `importers` are positions in `countries`, sorted by exporter and then importer.
    """

    year: int
    countries: Ints
    traders: tuple[Trader, ...]
    exporters: Ints
    importers: Ints
    amounts: Floats

    @classmethod
    def of_routes(
        cls,
        year: int,
        ends: Ints,
        amounts: Floats,
        traders: Mapping[int, Trader],
    ) -> Self:
        """`ends` is (2, routes): the exporters' codes and the importers', in any order."""
        order = np.lexsort(ends[::-1])
        countries, positions = np.unique(ends[:, order].astype(np.int64), return_inverse=True)
        exporters, importers = positions.reshape(2, -1)
        described = tuple(traders[code] for code in countries.tolist())
        return cls(year, countries, described, exporters, importers, amounts[order])

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(trader.name for trader in self.traders)

    @cached_property
    def shares(self) -> Floats:
        """Each route's share of world trade."""
        fractions, exponents = np.frexp(self.amounts / self.amounts.sum())
        digits = np.round(np.ldexp(fractions, SHARE_BITS))
        shares: Floats = np.ldexp(digits, exponents - SHARE_BITS)
        return shares

    def id_weights(self) -> Floats:
        """What each country counts for when clusters are matched: the root of its share of trade.

        A giant then outweighs its small companions, but not a whole market that it joins.
        """
        ends = np.concatenate([self.exporters, self.importers])
        weights: Floats = np.sqrt(np.bincount(ends, np.tile(self.shares, 2)))
        return weights

    def to_dense(self) -> Floats:
        """Those shares, with exporters in rows and importers in columns."""
        dense = np.zeros((len(self.countries), len(self.countries)))
        dense[self.exporters, self.importers] = self.shares
        return dense
