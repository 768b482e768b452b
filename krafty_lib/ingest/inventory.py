"""What a source's files have named so far, and what became of their rows."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Generic, Literal, Self, TypeVar

import numpy as np
from numpy.typing import NDArray

from krafty_lib.errors import KraftyError
from krafty_lib.fao.areas import Area
from krafty_lib.fao.items import Item, item_named
from krafty_lib.ingest.countries import Place
from krafty_lib.ingest.layouts import Statistic
from krafty_lib.ingest.lookup import Codes
from krafty_lib.ingest.options import ReadingError, ReadingOptions
from krafty_lib.ingest.periods import RowDate
from krafty_lib.ingest.products import Product, item_identity
from krafty_lib.ingest.tables import Table
from krafty_lib.ingest.units import Unit

# FAO has under 600, and the Harmonized System under 6,000.
MAX_ITEMS = 50_000
# These must fit the small integers of a figure.
MAX_LABELS = 30_000
MAX_FLAGS = 100

Fate = Literal["kept", "aggregate", "self_trade", "empty", "subflow", "dropped", "unspecified"]
T = TypeVar("T")


class Register(Generic[T]):
    """Numbers things in the order in which they are met."""

    def __init__(self, what: str, limit: int, *first: T) -> None:
        self._what, self._limit = what, limit
        self.values = list(first)
        self._numbers = {value: number for number, value in enumerate(first)}

    def add(self, value: T) -> int:
        number = self._numbers.setdefault(value, len(self.values))
        if number == self._limit:
            raise KraftyError(f"The source has more than the limit of {number:,} {self._what}.")
        if number == len(self.values):
            self.values.append(value)
        return number


@dataclass(frozen=True)
class Part:
    """Which part of a year's flow a row gives. None stands for all."""

    quarter: int | None = None
    month: int | None = None
    split_by: tuple[int, ...] = ()
    """Which of the columns that can split a month's flow, such as the mode of transport, do so."""
    values: tuple[str, ...] = ()
    is_shipment: bool = False
    """If so, another row of the same part is another shipment, and no repeat."""

    @classmethod
    def of(cls, period: RowDate, values: Sequence[str | None], *, is_shipment: bool) -> Self:
        every = [str(period.day) if period.day else None, *values]
        given = {at: value for at, value in enumerate(every) if value is not None}
        kept = () if is_shipment else tuple(given.values())
        return cls(period.quarter, period.month, tuple(given), kept, is_shipment)


@dataclass
class TableRecord:
    table: Table
    row_offset: int
    """Added to its rows' numbers, so that each row of the source has a number of its own."""
    n_rows: int = 0
    systems: dict[str, str] = field(default_factory=dict)
    units: dict[int, set[int]] = field(default_factory=lambda: defaultdict(set))
    """The inventory's units in each column of amounts."""
    unread: list[int] = field(default_factory=list)
    """The columns that nobody has explained, and that aren't empty."""


class Inventory:
    def __init__(
        self, options: ReadingOptions, statistic: Statistic = "trade", *, is_release: bool = False
    ) -> None:
        self.options, self.statistic, self.is_release = options, statistic, is_release
        self.tables: list[TableRecord] = []
        self.passed_over: list[str] = []
        self.listed_items: dict[int | str, Item] = {}
        """From lists of codes that came with the data."""
        self.aggregates: set[str] = set()
        self.unknown_countries: dict[str, str] = {}
        """Each label, with where it was first met."""
        self.places = Register[Place]("names of countries", MAX_LABELS)
        self.units = Register[Unit]("units", MAX_LABELS)
        self.flags = Register("flags", MAX_FLAGS, "")
        self.parts = Register("parts of flows", 2**31 - 1, Part())
        self.periods: dict[int, set[RowDate]] = defaultdict(set)
        self.products: list[Product] = []
        self._identities = Register[object]("items", MAX_ITEMS)
        self.other_units: dict[int, dict[str, int]] = defaultdict(dict)
        """By item: each unit that isn't weight, dollars or animals, and a row that has it."""
        self.mixed_items: set[int] = set()
        """Those whose other quantities are left out, since they can't be added."""
        self.counts: Counter[Fate] = Counter()
        self.n_repeated_rows = self.n_rows_within_totals = 0
        self.oddities: list[ReadingError] = []
        self.n_odd_rows: Counter[int] = Counter()
        """By item."""

    def add_table(self, table: Table) -> TableRecord:
        offset = self.tables[-1].row_offset + self.tables[-1].n_rows if self.tables else 0
        self.tables.append(TableRecord(table, offset))
        return self.tables[-1]

    def locate(self, row: int) -> tuple[TableRecord, int]:
        """The table that has this row of the source, and the row's number there."""
        record = self.tables[bisect_left(self.tables, row, key=lambda each: each.row_offset) - 1]
        return record, row - record.row_offset

    def add_oddity(self, error: ReadingError, items: Iterable[int]) -> None:
        """Rows that can't be read, by their items. Nobody can mend FAO's release, so there they are
        left out, and the other items load."""
        if not self.is_release:
            raise error
        self.oddities.append(error)
        self.n_odd_rows.update(items)

    def refuse_mostly_odd(self) -> None:
        """A fault in most items is the file's."""
        if len(self.n_odd_rows) > len(self.products) / 2:
            raise self.oddities[0]

    @property
    def areas(self) -> dict[int, Area]:
        return {place.area.code: place.area for place in self.places.values}

    def area_codes(self, places: Codes) -> Codes:
        """Anything, for a label that is no place."""
        codes = [place.area.code for place in self.places.values]
        return np.array(codes, np.int32).take(places, mode="clip")

    def fao_codes(self, items: Codes) -> NDArray[np.uint16]:
        """To sort by, which NumPy does fastest with 16 bits. 0 for an item that has no code."""
        codes = np.array([product.item.code or 0 for product in self.products])
        return codes.clip(0, 2**16 - 1).astype(np.uint16).take(items)

    def measures(self) -> Codes:
        """Of each unit."""
        return np.array([unit.measure for unit in self.units.values], np.int32)

    def converted(self, amounts: NDArray[np.float64], units: Codes) -> NDArray[np.float64]:
        times, per = np.array([(each.times, each.per) for each in self.units.values], np.float64).T
        return np.asarray(amounts * times.take(units) / per.take(units) + 0.0)  # -0 becomes 0.

    def add_product(self, product: Product) -> int:
        item = product.item
        name = "" if product.is_known_by_code else item_identity(item.name)
        index = self._identities.add(item.code or (name, product.label))
        if index == len(self.products):
            self.products.append(product)
        # Of several spellings, the one that is kept mustn't depend on which came first.
        known = self.products[index].item
        item = replace(item, name=min(item.name, known.name), cpc=known.cpc or item.cpc)
        self.products[index] = replace(product, item=item)
        return index

    def add_other_units(self, items: Codes, units: Codes, rows: NDArray[np.int64]) -> None:
        pairs = items.astype(np.int64) * MAX_LABELS + units
        for at in np.unique(pairs, return_index=True)[1].tolist():
            name = self.units.values[units[at]].name
            self.other_units[int(items[at])].setdefault(name, int(rows[at]))

    def settle_other_units(self) -> None:
        """An item has one such unit. More are refused, unless its rows have a value besides."""
        for item, units in self.other_units.items():
            first, *others = sorted(units, key=units.__getitem__)
            for unit in (unit for unit in others if unit.casefold() != first.casefold()):
                record, row = self.locate(units[unit])
                columns = record.table.columns
                if not columns.layout.is_fao and (columns.is_wide or len(columns.amounts) == 1):
                    name = self.products[item].item.name
                    cause = f"'{name}' is in both '{first}' and '{unit}', which can't be added"
                    raise record.table.error(row, cause)
                self.mixed_items.add(item)
        for item in self.mixed_items:
            self.other_units[item].clear()

    def short_years(self) -> dict[int, int]:
        """The number of months in each year that is given by its parts and lacks some."""
        covered = {
            year: {month for period in periods for month in period.months}
            for year, periods in self.periods.items()
        }
        return {year: len(each) for year, each in sorted(covered.items()) if len(each) < 12}

    def items(self, indices: Iterable[int]) -> dict[int, Item]:
        """A product is known by its name alone, and so as FAO's item, unless another has it too."""
        products = {index: self.products[index] for index in indices}
        alone = {
            index: (item_named(each.item.name) if each.code else None) or each.item
            for index, each in products.items()
        }
        n_users = Counter(item.code or item_identity(item.name) for item in alone.values())
        return {
            index: item
            if not products[index].code or n_users[item.code or item_identity(item.name)] == 1
            else Item(f"{products[index].item.name} ({products[index].label})")
            for index, item in alone.items()
        }
