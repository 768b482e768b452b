"""What a source's files have named so far, and what became of their rows."""

import unicodedata
from bisect import bisect_left
from collections import Counter, defaultdict
from dataclasses import dataclass, field, replace
from typing import Generic, Literal, TypeVar

import numpy as np
from numpy.typing import NDArray

from krafty_lib.errors import KraftyError
from krafty_lib.fao.areas import FIRST_GROUP_CODE, UNSPECIFIED_CODE, Area
from krafty_lib.fao.items import Item, item_named
from krafty_lib.ingest.countries import Place
from krafty_lib.ingest.labels import Product
from krafty_lib.ingest.options import ReadingOptions
from krafty_lib.ingest.tables import Table
from krafty_lib.ingest.units import Unit

# FAO has under 600, and the Harmonized System under 6,000.
MAX_ITEMS = 50_000
# These must fit their bits of a report's key.
MAX_STAND_INS = 3_000
MAX_FLAGS = 32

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
    """Which part of a year's flow a row gives."""

    month: int = 0
    """0 for all of them."""
    values: tuple[str | None, ...] = ()
    """In each column that splits the flow, such as the mode of transport; None for all."""


@dataclass
class TableRecord:
    table: Table
    row_offset: int
    """Added to its rows' numbers, so that each row of the source has a number of its own."""
    n_rows: int = 0
    systems: dict[str, str] = field(default_factory=dict)
    units: dict[int, set[str]] = field(default_factory=lambda: defaultdict(set))
    """The names of the units in each column of amounts."""
    unread: list[int] = field(default_factory=list)
    """The columns that nobody has explained, and that aren't empty."""
    open_row: int | None = None
    """The last row, if it has trade but no line end."""


class Inventory:
    def __init__(self, options: ReadingOptions, *, is_release: bool = False) -> None:
        self.options, self.is_release = options, is_release
        self.tables: list[TableRecord] = []
        self.passed_over: list[str] = []
        self.listed_items: dict[int | str, Item] = {}
        """From lists of codes that came with the data."""
        self.areas: dict[int, Area] = {}
        self.aggregates: set[str] = set()
        self.unknown_countries: dict[str, str] = {}
        """Each label, with where it was first met."""
        self.stand_ins = Register[Place]("mapped countries", MAX_STAND_INS)
        self.units = Register[Unit]("units", MAX_ITEMS)
        self.flags = Register("flags", MAX_FLAGS, "")
        self.parts = Register("parts of flows", 2**31 - 1, Part())
        self.other_units: dict[int, dict[str, int]] = defaultdict(dict)
        """By item: each unit that isn't weight, dollars or animals, and a row that has it."""
        self.mixed_items: set[int] = set()
        """Those whose other quantities are left out, since they can't be added."""
        self.months: dict[int, set[int]] = defaultdict(set)
        self.counts: Counter[Fate] = Counter()
        self.products: list[Product] = []
        self._identities = Register[object]("items", MAX_ITEMS)

    def add_table(self, table: Table) -> TableRecord:
        offset = self.tables[-1].row_offset + self.tables[-1].n_rows if self.tables else 0
        self.tables.append(TableRecord(table, offset))
        return self.tables[-1]

    def locate(self, row: int) -> tuple[TableRecord, int]:
        """The table that has this row of the source, and the row's number there."""
        record = self.tables[bisect_left(self.tables, row, key=lambda each: each.row_offset) - 1]
        return record, row - record.row_offset

    def add_place(self, place: Place) -> int:
        """A stand-in gets a spare code, so that its rows add to its country's and repeat none."""
        self.areas.setdefault(place.area.code, place.area)
        if place.stand_in or place.area.code == UNSPECIFIED_CODE:
            return FIRST_GROUP_CODE + self.stand_ins.add(place)
        return place.area.code

    def area_codes(self) -> NDArray[np.int32]:
        """At each code that `add_place` has given, the code of the area."""
        stood_for = np.array([place.area.code for place in self.stand_ins.values], np.int32)
        return np.concatenate([np.arange(FIRST_GROUP_CODE, dtype=np.int32), stood_for])

    def add_product(self, product: Product) -> int:
        item = product.item
        name = "" if product.is_known_by_code else item_identity(item.name)
        index = self._identities.add(item.code or (name, product.code))
        if index == len(self.products):
            self.products.append(product)
        # Of several spellings, the one that is kept mustn't depend on which came first.
        known = self.products[index].item
        item = replace(item, name=min(item.name, known.name), cpc=known.cpc or item.cpc)
        self.products[index] = replace(product, item=item)
        return index

    def short_years(self) -> dict[int, int]:
        """The number of months in each year that is given by months and lacks some."""
        years = sorted(self.months.items())
        return {year: len(months) for year, months in years if 0 not in months and len(months) < 12}

    def settle_other_units(self) -> None:
        """An item has one such unit. More are refused, unless its rows have a value besides."""
        for item, units in self.other_units.items():
            first, *others = sorted(units, key=units.__getitem__)
            for unit in (unit for unit in others if unit.casefold() != first.casefold()):
                record, row = self.locate(units[unit])
                if record.table.columns.is_wide or len(record.table.columns.amounts) == 1:
                    name = self.products[item].item.name
                    cause = f"'{name}' is in both '{first}' and '{unit}', which can't be added"
                    raise record.table.error(row, cause)
                self.mixed_items.add(item)
        for item in self.mixed_items:
            self.other_units[item].clear()

    def items(self, indices: set[int]) -> dict[int, Item]:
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
            else Item(f"{products[index].item.name} ({products[index].code})")
            for index, item in alone.items()
        }


def item_identity(name: str) -> str:
    """Of an item without a code. Punctuation counts, since "Grade A+" is not "Grade A-"."""
    return unicodedata.normalize("NFKC", name).casefold().removesuffix(".")
