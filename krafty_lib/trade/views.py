"""The default recipe's export and import views, in which small traders remember earlier years."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from krafty_lib.method.arrays import Floats, Ints, unit_rows
from krafty_lib.trade import tuning
from krafty_lib.trade.matrix import TradeMatrix


@dataclass(frozen=True, eq=False)
class Profiles:
    """One side of a year's traders, as remembered. `activity` is how often each trades on it.

    A row of `partners` has length one, or is zero. `trades_now` lists those that trade on this
    side in the year itself.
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

    @property
    def sizes(self) -> Floats:
        return self.sales.sizes + self.purchases.sizes


class ViewBuilder:
    """Builds one year's views after another, for the countries of `matrices`."""

    def __init__(self, matrices: Sequence[TradeMatrix]) -> None:
        self._codes = np.unique(np.concatenate([matrix.countries for matrix in matrices]))
        n_codes = len(self._codes)
        self._sales = _Memory(n_codes, tuning.CUSTOMER_POWER)
        self._purchases = _Memory(n_codes, tuning.SUPPLIER_POWER)
        self._last_rows = np.zeros((n_codes, n_codes + 2)), np.zeros((n_codes, n_codes + 1))
        self._last_year = -np.inf

    def add(self, matrix: TradeMatrix) -> YearViews:
        present = np.searchsorted(self._codes, matrix.countries)
        exporters, importers = present[matrix.exporters], present[matrix.importers]
        shares, gap = matrix.shares, matrix.year - self._last_year
        self._last_year = matrix.year
        sold = self._sales.add(exporters, importers, shares, gap, present)
        bought = self._purchases.add(importers, exporters, shares, gap, present)

        views = _views(sold, bought)
        steadiness = np.ones(len(present))
        for last, view in zip(self._last_rows, views, strict=True):
            directions = unit_rows(view)
            steadiness *= np.vecdot(last[present], directions)
            last[present] = directions
        # Most countries are nobody's supplier, and their columns would only cost time.
        export_view, import_view = (view.compress(view.any(axis=0), axis=1) for view in views)
        return YearViews(matrix, sold, bought, export_view, import_view, steadiness)


def yearly_memory(sizes: Floats) -> Floats:
    """How much of its past a country keeps each year. A large trader's year speaks for itself."""
    kept: Floats = tuning.MEMORY / (1 + (sizes / tuning.MEMORY_SIZE) ** 2)
    return kept


class _Memory:
    """Fading means of one side's trade, for every country that ever trades the item."""

    def __init__(self, n_countries: int, power: float) -> None:
        self._power = power
        self._sizes, self._activity = np.zeros((2, n_countries))
        self._partners = np.zeros((n_countries, n_countries))

    def add(
        self, owners: Ints, partners: Ints, shares: Floats, gap: float, present: Ints
    ) -> Profiles:
        sizes = np.bincount(owners, shares, len(self._sizes))
        kept = yearly_memory(np.maximum(sizes, self._sizes)) ** gap
        flattened = shares**self._power
        lengths = np.sqrt(np.bincount(owners, flattened**2))
        self._sizes = kept * self._sizes + (1 - kept) * sizes
        self._activity = kept * self._activity + (1 - kept) * (sizes > 0)
        self._partners *= kept[:, None]
        self._partners[owners, partners] += (1 - kept[owners]) * flattened / lengths[owners]
        return Profiles(
            unit_rows(self._partners[present]),
            self._sizes[present],
            self._activity[present],
            np.flatnonzero(sizes[present]),
        )


def _views(sold: Profiles, bought: Profiles) -> tuple[Floats, Floats]:
    """A seller is described mostly by its customers, and any other country by its suppliers."""
    exports, imports = sold.sizes, bought.sizes
    hurdle = np.minimum(imports, tuning.IMPORT_CAP) + tuning.SELLER_SIZE
    sells = exports**2 / (exports**2 + hurdle**2)
    buys = imports / (imports + exports * sells)
    # Without this, a seller with customers of its own would go among the buyers that fit nowhere.
    as_seller = np.sqrt(tuning.SELLER_LIKENESS * sells)
    return np.column_stack([as_seller, _view(sells, sold)]), _view(buys, bought)


def _view(role: Floats, side: Profiles) -> Floats:
    """Rows of length one: a coordinate for hardly trading on this side, and then the partners."""
    active = np.maximum(role, tuning.LESSER_SIDE * side.activity)[:, None]
    return np.hstack([np.sqrt(1 - active), np.sqrt(active) * side.partners])
