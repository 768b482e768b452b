"""The default recipe's export and import views, in which small traders remember earlier years."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from krafty_lib.method.arrays import Floats, Ints
from krafty_lib.method.tracking.embedding import unit_rows
from krafty_lib.trade import tuning
from krafty_lib.trade.matrix import TradeMatrix


@dataclass(frozen=True, eq=False)
class Profiles:
    """One side of a year's traders, as remembered. `activity` is how often each trades on it.

    A row of `partners` is a mean of yearly rows of length one, so an erratic trader's is short.
    """

    partners: Floats
    sizes: Floats
    activity: Floats
    trades_now: Ints


@dataclass(frozen=True, eq=False)
class YearViews:
    """`steadiness` is each country's cosine with itself, when it last traded, in the product."""

    matrix: TradeMatrix
    sales: Profiles
    purchases: Profiles
    export_view: Floats
    import_view: Floats
    steadiness: Floats


class ViewBuilder:
    """Builds one year's views after another, for the countries of `matrices`."""

    def __init__(self, matrices: Sequence[TradeMatrix]) -> None:
        self._codes = np.unique(np.concatenate([matrix.countries for matrix in matrices]))
        n_codes = len(self._codes)
        self._sales, self._purchases = _Memory(n_codes), _Memory(n_codes)
        self._last_rows = np.zeros((2, n_codes, n_codes + 2))
        self._last_year = -np.inf

    def add(self, matrix: TradeMatrix) -> YearViews:
        present = np.searchsorted(self._codes, matrix.countries)
        exporters, importers = present[matrix.exporters], present[matrix.importers]
        shares = matrix.shares()
        trade = np.bincount(np.append(exporters, importers), np.tile(shares, 2), len(self._codes))
        sizes = np.maximum(trade, self._sales.sizes + self._purchases.sizes)
        kept = yearly_memory(sizes) ** (matrix.year - self._last_year)
        self._last_year = matrix.year
        sold = self._sales.add(exporters, importers, shares, kept, present)
        bought = self._purchases.add(importers, exporters, shares, kept, present)

        views = _views(sold, bought, present)
        steadiness = np.ones(len(present))
        for last, view in zip(self._last_rows, views, strict=True):
            directions = unit_rows(view)
            steadiness *= np.einsum("ij,ij->i", last[present], directions)
            last[present] = directions
        return YearViews(matrix, sold, bought, *views, steadiness)


def yearly_memory(sizes: Floats) -> Floats:
    """How much of its past a country keeps each year. A large trader's year speaks for itself."""
    return tuning.MEMORY / (1 + (sizes / tuning.MEMORY_SIZE) ** 2)


class _Memory:
    """Fading means of one side's trade, for every country that ever trades the item."""

    def __init__(self, n_countries: int) -> None:
        self.sizes = np.zeros(n_countries)
        self._activity = np.zeros(n_countries)
        self._partners = np.zeros((n_countries, n_countries))

    def add(
        self, owners: Ints, partners: Ints, shares: Floats, kept: Floats, present: Ints
    ) -> Profiles:
        sizes = np.bincount(owners, shares, len(kept))
        flattened = shares**tuning.SHARE_POWER
        lengths = np.sqrt(np.bincount(owners, flattened**2))
        self.sizes = kept * self.sizes + (1 - kept) * sizes
        self._activity = kept * self._activity + (1 - kept) * (sizes > 0)
        self._partners *= kept[:, None]
        self._partners[owners, partners] += (1 - kept[owners]) * flattened / lengths[owners]
        activity = self._activity[present]
        means = self._partners[present] / np.where(activity > 0, activity, 1)[:, None]
        return Profiles(means, self.sizes[present], activity, np.flatnonzero(sizes[present]))


def _views(sold: Profiles, bought: Profiles, present: Ints) -> tuple[Floats, Floats]:
    exports, imports = sold.sizes, bought.sizes
    hurdle = np.minimum(imports, tuning.IMPORT_CAP) + tuning.SELLER_SIZE
    sells = exports**2 / (exports**2 + hurdle**2)
    buys = imports / np.maximum(imports + exports * sells, 1e-300)
    buys = np.maximum(buys, tuning.LESSER_PURCHASES * (imports > 0))

    rivals = unit_rows(sold.partners[:, present] @ bought.partners)
    markets = unit_rows(sold.partners + tuning.RIVALS * rivals)
    as_seller = sells * tuning.SELLER_LIKENESS
    by_markets = np.maximum(
        sells - as_seller, tuning.LESSER_SALES * sold.activity * (1 - as_seller)
    )
    as_buyer = buys * tuning.BUYER_LIKENESS
    return _view(as_seller, by_markets, markets), _view(as_buyer, buys - as_buyer, bought.partners)


def _view(by_role: Floats, by_partners: Floats, partners: Floats) -> Floats:
    """Share each row's squared length among not trading, trading, and trading with whom."""
    idle = np.maximum(1 - by_role - by_partners, 0)
    return np.column_stack(
        [np.sqrt(idle), np.sqrt(by_role), np.sqrt(by_partners)[:, None] * partners]
    )
