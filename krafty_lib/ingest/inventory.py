"""What a source's files have named so far, and how many of their figures were kept or dropped."""

import unicodedata
from collections import Counter
from dataclasses import dataclass, field, replace
from typing import Literal

from krafty_lib.errors import KraftyError
from krafty_lib.fao.areas import Area
from krafty_lib.fao.items import Item
from krafty_lib.ingest.elements import Unit
from krafty_lib.ingest.tables import Table

# FAO has under 600, and the Harmonized System under 6,000.
MAX_ITEMS = 50_000

Fate = Literal["kept", "aggregate", "self_trade", "empty"]


@dataclass
class Inventory:
    is_release: bool
    tables: list[Table] = field(default_factory=list)
    areas: dict[int, Area] = field(default_factory=dict)
    items: list[Item] = field(default_factory=list)
    units: list[Unit] = field(default_factory=list)
    other_units: dict[int, str] = field(default_factory=dict)
    """By index into `items`: the one unit of an item that is not weight, dollars or animals."""
    counts: Counter[Fate] = field(default_factory=Counter)
    _item_indices: dict[int | str, int] = field(default_factory=dict)

    def add_table(self, table: Table) -> int:
        self.tables.append(table)
        return len(self.tables) - 1

    def add_area(self, area: Area) -> None:
        self.areas.setdefault(area.code, area)

    def add_unit(self, unit: Unit) -> int:
        if unit not in self.units:
            self.units.append(unit)
        return self.units.index(unit)

    def add_item(self, item: Item) -> int:
        identity = item_identity(item.name) if item.code is None else item.code
        index = self._item_indices.setdefault(identity, len(self.items))
        if index == MAX_ITEMS:
            raise KraftyError(f"The source has more than the limit of {MAX_ITEMS:,} items.")
        if index == len(self.items):
            self.items.append(item)
        # Of several spellings, the one that is kept mustn't depend on which came first.
        known = self.items[index]
        self.items[index] = replace(
            item, name=min(item.name, known.name), cpc=known.cpc or item.cpc
        )
        return index


def item_identity(name: str) -> str:
    """Of an item without a code. Punctuation counts, since "Grade A+" is not "Grade A-"."""
    return unicodedata.normalize("NFKC", name).casefold()
