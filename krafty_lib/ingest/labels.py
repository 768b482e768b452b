"""Finds the country, item, side, unit and year that the cells of a row stand for."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from krafty_lib.fao import areas, items
from krafty_lib.fao.areas import FIRST_GROUP_CODE, Area, Numbering
from krafty_lib.fao.items import Item
from krafty_lib.fao.names import whole_number
from krafty_lib.ingest import elements
from krafty_lib.ingest.elements import Side, Unit
from krafty_lib.ingest.tables import Table

YEARS = range(1800, 2300)

Cells = Mapping[str, str]
"""A row's text by the role of its column; empty for a role that the table lacks."""


class LabelError(Exception):
    """Says what is wrong with a cell; the caller adds the file and the row."""


@dataclass
class Labels:
    """Reads the labels of one table."""

    table: Table
    is_release: bool
    numberings: list[Numbering] = field(default_factory=list)
    """Those that fit the bare numbers in a plain table's country columns."""

    def area(self, role: str, cells: Cells) -> Area:
        layout = self.table.layout
        key = layout.key(role)
        if not any(cells[column] for column in key):
            raise LabelError(f"'{layout.header[layout.columns[key[0]]]}' is empty")
        label, name = cells[key[0]], cells[role]
        number = whole_number(label)
        named = areas.area_named(name) if layout.is_plain else areas.area_named_by_fao(name)

        if key[0] == role:
            area = named if number is None else self._numbered(number)
        elif named and number in (named.code, int(named.m49 or 0)):
            area = named  # Also when the header names the wrong numbering.
        elif number is not None and key[0] == f"{role}_fao":
            area = areas.area_numbered(number, "fao") or (None if self.is_release else named)
            if not area and not layout.is_plain:
                area = _new_area(number, name, cells[f"{role}_m49"])
        elif named and named.is_aggregate:
            area = named  # FAO's sum of China may carry the mainland's ISO or M49 code.
        else:
            coded = (
                areas.area_named(label) if number is None else areas.area_numbered(number, "m49")
            )
            area = coded or named
        if not area:
            similar = areas.similar_countries(name or label)
            advice = (
                f"Did you mean {' or '.join(similar)}?" if similar else "Use a name or ISO code"
            )
            raise LabelError(f"unknown country '{name or label}'. {advice}")
        return area

    def _numbered(self, number: int) -> Area | None:
        if len(self.numberings) != 1:
            raise LabelError(
                f"the country {number} could be in FAO's codes or in M49. Use names or ISO codes, "
                "or end the columns' names with _fao or _m49, as in exporter_m49"
            )
        return areas.area_numbered(number, self.numberings[0])

    def item(self, cells: Cells) -> Item:
        column = self.table.layout.identifier("item")
        if column and not any(cells[role] for role in self.table.layout.key("item")):
            raise LabelError("the item is empty")
        name = cells["item"] if column else self.table.default_item
        code, cpc = whole_number(cells["item_fao"]), cells["item_cpc"].removeprefix("'") or None
        if column == "item_fao" and _is_cpc(cells[column], name):
            code, cpc = None, cells[column].removeprefix("'")

        if code is None:
            known = (items.item_with_cpc(cpc) if cpc else None) or items.item_named(name)
        else:
            # Names drift, so only a whole release is trusted to have the present one.
            known = None if self.is_release and name else items.item_numbered(code)
        if known:
            return replace(known, cpc=known.cpc or cpc)
        return Item(name or f"Item {code or cpc}", code, cpc)

    def side(self, cells: Cells) -> Side:
        if self.table.layout.is_plain:
            return Side.EXPORTER
        code = whole_number(cells["element_code"])
        side = elements.side_of_code(code) if code else elements.side_named(cells["element"])
        if side is None:
            element = cells["element"] or cells["element_code"]
            raise LabelError(f"the element '{element}' is neither an export nor an import")
        return side

    def unit(self, cells: Cells) -> Unit:
        column = self.table.layout.identifier("unit")
        if column is None:
            return elements.unit_named(self.table.layout.unit)
        if column == "unit" and cells[column]:
            return elements.unit_named(cells[column])
        if column != "unit" and (unit := elements.unit_of_code(whole_number(cells[column]) or 0)):
            return unit
        raise LabelError("the unit is missing")

    def year(self, cells: Cells) -> int:
        # A spreadsheet that groups thousands in every column writes 2,023.
        year = whole_number(re.sub(r"^(\d)[,.' ](?=\d{3}$)", r"\1", cells["year"]))
        if year is None or year not in YEARS:
            raise LabelError(f"'{cells['year']}' is not a year, such as 2023")
        return year


def numberings_that_fit(numbers: set[int]) -> list[Numbering]:
    """The numberings that know the most of these numbers."""

    def n_unknown(numbering: Numbering) -> int:
        return sum(1 for number in numbers if not areas.area_numbered(number, numbering))

    both: list[Numbering] = ["fao", "m49"]
    fewest = min(map(n_unknown, both))
    return [numbering for numbering in both if n_unknown(numbering) == fewest]


def _new_area(code: int, name: str, m49: str) -> Area | None:
    if code >= FIRST_GROUP_CODE:
        return Area(code, name or str(code), is_aggregate=True)
    return Area(code, name, m49.removeprefix("'") or None) if name else None


def _is_cpc(label: str, name: str) -> bool:
    """Whether a code under the bare header "Item Code" is not FAO's own, but CPC's."""
    if label.startswith(("0", "'")) or whole_number(label) is None:
        return True
    by_cpc = items.item_with_cpc(label)
    return by_cpc is not None and by_cpc == items.item_named(name)
