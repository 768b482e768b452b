"""Finds the item, direction, unit, year and flag that the cells of a row stand for."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from enum import IntEnum

from krafty_lib.fao import elements, items
from krafty_lib.fao.items import Item
from krafty_lib.ingest.columns import Amount
from krafty_lib.ingest.lookup import TOTAL, Cells
from krafty_lib.ingest.tables import Table
from krafty_lib.ingest.units import Unit, is_absent, is_money, unit_named
from krafty_lib.ingest.vocabulary import LabelError, read_toml, whole_number
from krafty_lib.words import fold

YEARS = range(1800, 2300)
# The warehouse numbers groups of items from here.
MAX_ITEM_CODE = 999_999

_PERIOD = re.compile(r"(?P<year>\d{4})([-/M]?(?P<month>\d\d)([-/]?(?P<day>\d\d([ T].*)?))?)?")


class Side(IntEnum):
    """Who reported a figure."""

    EXPORTER = 0
    IMPORTER = 1


@dataclass(frozen=True)
class Product:
    """An item as a table gives it."""

    item: Item
    code: str = ""
    """In another system than FAO's, as in "HS 100199"."""
    is_known_by_code: bool = False
    """If so, the names given to one code are spellings. If not, they are different products."""


@dataclass(frozen=True)
class Period:
    year: int | None
    month: int
    """0 for a whole year."""
    day: str | None = None


def side_named(text: str) -> Side | None:
    """From "X", "Export quantity", "Importations - Valeur" or "Valor de exportación"."""
    name, words = fold(text), read_toml("words")
    is_export = "export" in name or name in words["exports"]
    is_import = "import" in name or name in words["imports"]
    return None if is_export == is_import else Side(is_import)


def month_named(text: str) -> int | None:
    """0 for a whole year."""
    name, number, words = fold(text), whole_number(text), read_toml("words")
    if name in words["whole_year"] or str(number) in words["whole_year"]:
        return 0
    for month, names in enumerate(words["months"], start=1):
        if number == month or name in (*names.split(), f"m{month:02}"):
            return month
    return None


def period_of(cells: Cells) -> Period:
    """From a row's month, or its period or date."""
    month, text = month_named(cells["month"]), cells["period"]
    if month is None:
        raise LabelError(f"'{cells['month']}' is not a month, such as 4 or April")
    if not text:
        return Period(None, month)
    match = _PERIOD.fullmatch(str(whole_number(text) or text))
    if not match or (in_period := month_named(match["month"] or "")) is None:
        raise LabelError(
            f"'{text}' is not a period such as 2023, 2023-04 or 2023-04-30. If its column says "
            "nothing about the trade, add --column ignore=HEADER"
        )
    return Period(int(match["year"]), month or in_period, match["day"])


def year_of(cells: Cells) -> int:
    """TOTAL in a row that adds up years."""
    text = cells["year"]
    if re.search(r"\btotal\b", fold(text)):
        return TOTAL
    in_period = period_of(cells).year
    year = whole_number(text) if text else in_period
    if year is None or year not in YEARS:
        raise LabelError(f"'{text or cells['period']}' is not a year, such as 2023")
    if in_period not in (None, year):
        raise LabelError(f"the period '{cells['period']}' is not in the row's year, {year}")
    return year


class Labels:
    """Reads the labels of one table."""

    def __init__(
        self, table: Table, unit: str | None, listed: Mapping[int | str, Item], is_release: bool
    ) -> None:
        self._table, self._columns, self._layout = table, table.columns, table.columns.layout
        self._default_unit, self._listed, self._is_release = unit or "t", listed, is_release
        self._by_fao_code: dict[int, Product] = {}
        self._has_cpc_as_code = False

    def product(self, cells: Cells) -> Product:
        roles = self._columns.of("item")
        if roles and not any(cells[role] for role in roles):
            raise LabelError("the item is empty")
        name = cells["item"] if roles else self._table.default_item
        if code := _product_code(cells):
            item = Item(name) if name else self._listed.get(code, Item(code))
            return Product(item, code, not self._layout.is_own and "hs_code" in roles)

        number, cpc = whole_number(cells["item_fao"]), cells["item_cpc"].removeprefix("'") or None
        if cells["item_fao"] and _is_cpc(cells["item_fao"], name):
            number, cpc, self._has_cpc_as_code = None, cells["item_fao"].removeprefix("'"), True
        if number is None or number > MAX_ITEM_CODE:
            known = (items.item_with_cpc(cpc) if cpc else None) or items.item_named(name)
            item = known or Item(name or f"Item {cpc or number}")
            return Product(replace(item, cpc=item.cpc or cpc))
        known = items.item_numbered(number)
        listed = self._listed.get(number) or Item("")
        # Names drift, so only a whole release is trusted to have the present one.
        given = (listed.name or name) if self._is_release or not known else ""
        known = known or Item(f"Item {number}")
        item = Item(given or known.name, number, listed.cpc or cpc or known.cpc)
        return self._by_fao_code.setdefault(number, Product(item))

    def product_numbered(self, cells: Cells) -> Product:
        """From rows that were read without their names."""
        number = int(cells["item_fao"])
        if self._has_cpc_as_code or not (number in self._by_fao_code or number in self._listed):
            raise LabelError("the item's name is needed")
        return self.product(cells)

    def side(self, cells: Cells) -> int:
        if not self._columns.of("direction"):
            return Side.EXPORTER
        text = cells["direction"]
        if code := whole_number(cells["element_code"]):
            is_export = elements.is_export(code)
            side = None if is_export is None else Side(not is_export)
        elif re.search(read_toml("words")["subflows"], fold(text)):
            if self._layout.has_subflows:
                return TOTAL
            raise LabelError(
                f"'{text}' may or may not be counted in the exports and imports already. Remove "
                "such rows, or add them to those"
            )
        elif self._columns.lacks_units and re.search(r"\bval(ue|eur|or)\b", fold(text)):
            raise LabelError(f"'{text}' is money, but no column gives each row's unit")
        else:
            side = side_named(text)
        if side is None:
            column = self._columns.name(self._columns.first_of("direction"))
            raise LabelError(f"'{text or code or ''}' under '{column}' is no export or import")
        return side

    def unit(self, amount: Amount, cells: Cells) -> Unit | None:
        """None where a table says that it has no quantity."""
        if amount.unit:
            unit = unit_named(amount.unit)
            if cells["unit"] and not unit.is_same_as(unit_named(cells["unit"])):
                header = self._columns.name(amount.at)
                raise LabelError(f"the unit is '{cells['unit']}', but the header is '{header}'")
            return unit
        if not self._columns.of("unit"):
            return unit_named(self._default_unit)
        name = cells["unit"] or elements.unit_of(whole_number(cells["element_code"]) or 0) or ""
        if not is_absent(name):
            return unit_named(name)
        if amount.zero_is_unknown:
            return None
        raise LabelError("the unit is missing")

    def unit_columns(self, amount: Amount) -> dict[str, int]:
        """A column of units belongs to the amount without one, or else to one that isn't money."""
        columns, amounts = dict(list(self._columns.of("unit").items())[:1]), self._columns.amounts
        if amount.unit is None:
            return columns
        is_checked = self._layout.is_own and all(other.unit for other in amounts)
        return columns if is_checked and not (is_money(amount.unit) and len(amounts) > 1) else {}

    def flag(self, cells: Cells) -> str:
        text = "" if cells["flag"] in read_toml("words")["no_data"] else cells["flag"]
        known = {flag.casefold(): stored for flag, stored in self._layout.flags.items()}
        return known.get(text.casefold(), text)


def hs_code(label: str) -> str:
    """A spreadsheet drops the leading zero of an HS code, whose digits come in pairs."""
    if (number := whole_number(label)) is None:
        return f"HS {label}"
    return f"HS {'0' * (len(str(number)) % 2)}{number}"


def _product_code(cells: Cells) -> str:
    if cells["hs_code"]:
        return hs_code(cells["hs_code"])
    label = cells["product_code"]
    return label and f"code {whole_number(label) or label}"


def _is_cpc(label: str, name: str) -> bool:
    """Whether a code under the bare header "Item Code" is not FAO's own, but CPC's."""
    if label.startswith(("0", "'")) or whole_number(label) is None:
        return True
    by_cpc = items.item_with_cpc(label)
    return by_cpc is not None and by_cpc == items.item_named(name)
