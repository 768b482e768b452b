"""Tells from a header which column holds what. Layouts differ in nothing else."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from math import inf

from krafty_lib.errors import KraftyError
from krafty_lib.fao.names import tidy
from krafty_lib.words import fold

# Titles and notes may stand above the header.
MAX_ROWS_ABOVE_HEADER = 50

# Folded headers in English, French and Spanish. The first of a role's headers is preferred.
_REPORTER_CODE = (
    "reporter country code",
    "code pays declarant",
    "code pays declarants",
    "code du pays declarant",
    "codigo del pais declarante",
    "codigo de pais declarante",
    "codigo pais declarante",
)
_PARTNER_CODE = (
    "partner country code",
    "code pays partenaire",
    "code pays partenaires",
    "code du pays partenaire",
    "codigo del pais socio",
    "codigo de pais socio",
    "codigo pais socio",
)
_ITEM_CODE = ("item code", "code produit", "codigo del producto", "codigo producto")


def _suffixed(headers: Iterable[str], *suffixes: str) -> tuple[str, ...]:
    return tuple(f"{header} {suffix}".strip() for suffix in suffixes for header in headers)


_COMMON_HEADERS = {
    "item": ("item", "produit", "producto", "product", "commodity"),
    "item_fao": _suffixed(_ITEM_CODE, "fao", ""),
    "item_cpc": (*_suffixed(_ITEM_CODE, "cpc"), "cpc code"),
    "year": ("year", "annee", "ano", "year code", "code annee", "codigo del ano"),
    "unit": ("unit", "unite", "unidad", "units"),
}
_FAO_HEADERS = _COMMON_HEADERS | {
    "reporter": ("reporter countries", "reporter country", "pays declarants", "paises declarantes"),
    "reporter_fao": _suffixed(_REPORTER_CODE, "fao", ""),
    "reporter_m49": _suffixed(_REPORTER_CODE, "m49"),
    "reporter_iso": _suffixed(_REPORTER_CODE, "iso3", "iso2"),
    "partner": ("partner countries", "partner country", "pays partenaires", "paises socios"),
    "partner_fao": _suffixed(_PARTNER_CODE, "fao", ""),
    "partner_m49": _suffixed(_PARTNER_CODE, "m49"),
    "partner_iso": _suffixed(_PARTNER_CODE, "iso3", "iso2"),
    "element": ("element", "elemento"),
    "element_code": ("element code", "code element", "codigo del elemento", "codigo elemento"),
    "amount": ("value", "valeur", "valor"),
}
# A plain table is read as its exporters' reports.
_PLAIN_HEADERS = _COMMON_HEADERS | {
    "reporter": ("exporter", "exportateur", "exportador", "exporter iso3", "exporter code"),
    "reporter_fao": ("exporter fao", "exporter code fao"),
    "reporter_m49": ("exporter m49", "exporter code m49"),
    "partner": ("importer", "importateur", "importador", "importer iso3", "importer code"),
    "partner_fao": ("importer fao", "importer code fao"),
    "partner_m49": ("importer m49", "importer code m49"),
    "amount": ("amount", "tonnes", "quantity", "quantite", "cantidad"),
}

# The columns that can identify each thing about a row, the most reliable first.
_IDENTIFIERS = {
    "reporter": ("reporter_fao", "reporter_m49", "reporter_iso", "reporter"),
    "partner": ("partner_fao", "partner_m49", "partner_iso", "partner"),
    "item": ("item_fao", "item_cpc", "item"),
    "element": ("element_code", "element"),
    "unit": ("unit", "element_code"),
    "year": ("year",),
}

_YEAR_HEADER = re.compile(r"y?((?:19|2\d)\d\d)")
_AMOUNT_WITH_UNIT = re.compile(r"(?:amount|quantity)[ _]*[(\[ _](?:in )?(.+?)[)\]]?", re.IGNORECASE)


@dataclass(frozen=True)
class Layout:
    header: tuple[str, ...]
    columns: Mapping[str, int]
    """The position of each role that a column plays."""
    years: Mapping[int, int]
    """In a wide layout, the position of each year's amounts."""
    is_plain: bool
    unit: str = "t"
    """Of a plain table without a column of units."""

    def identifier(self, thing: str) -> str | None:
        """The role of the column that identifies a row's reporter, item, and so on."""
        return next((role for role in _IDENTIFIERS[thing] if role in self.columns), None)

    def key(self, thing: str) -> list[str]:
        """The roles in which two rows agree when they name the same thing.

        Codes other than FAO's own can be blank or shared, so the name must agree too.
        """
        role = self.identifier(thing)
        if role and role.endswith(("_m49", "_iso", "_cpc")) and thing in self.columns:
            return [role, thing]
        return [role] if role else []

    @property
    def identifiers(self) -> dict[str, int]:
        return {role: self.columns[role] for thing in _IDENTIFIERS for role in self.key(thing)}

    @property
    def amounts(self) -> list[int]:
        return list(self.years.values()) or [self.columns["amount"]]


@dataclass(frozen=True)
class Header:
    row: int
    layout: Layout


class NoHeaderError(KraftyError):
    """A table in which no row names the columns of a trade matrix."""

    def __init__(self, table: str, closest: Sequence[str] = (), missing: Sequence[str] = ()):
        found = f"its header, {', '.join(closest)[:200]}, lacks {' and '.join(missing)}"
        super().__init__(
            f"{table}: {found if closest else 'no row looks like a header'}. Expected FAOSTAT's "
            "Detailed trade matrix, or a table with the columns exporter, importer, year, amount."
        )
        self.n_missing = len(missing) if closest else inf


def find_header(table: str, rows: Iterable[Sequence[str]]) -> Header:
    """The first row that names every column needed."""
    closest: list[str] = []
    closest_lacks: list[str] = []
    for number, row in enumerate(islice(rows, MAX_ROWS_ABOVE_HEADER + 1), start=1):
        header = tuple(map(tidy, row))
        for layout in (_layout(header, is_plain=False), _layout(header, is_plain=True)):
            lacks = _lacking(layout)
            if not lacks:
                _refuse_repeats(table, layout)
                return Header(number, layout)
            if len(layout.columns) >= 2 and (not closest or len(lacks) < len(closest_lacks)):
                closest, closest_lacks = list(header), lacks
    raise NoHeaderError(table, closest, closest_lacks)


def _layout(header: tuple[str, ...], *, is_plain: bool) -> Layout:
    folded = [fold(name) for name in header]
    columns = {}
    for role, names in (_PLAIN_HEADERS if is_plain else _FAO_HEADERS).items():
        if name := next((name for name in names if name in folded), None):
            columns[role] = folded.index(name)

    unit = "t"
    if is_plain and "item" in columns:
        columns.pop("item_fao", None)  # A user's own codes would be taken for FAO's.
    if is_plain and "amount" not in columns:
        matches = {
            at: m for at, name in enumerate(header) if (m := _AMOUNT_WITH_UNIT.fullmatch(name))
        }
        if len(matches) == 1:
            columns["amount"], match = matches.popitem()
            unit = match[1]
        elif "unit" in columns and "value" in folded:
            columns["amount"] = folded.index("value")

    years = {}
    if "year" not in columns:
        matches = {at: m for at, name in enumerate(folded) if (m := _YEAR_HEADER.fullmatch(name))}
        years = {int(match[1]): at for at, match in matches.items()}
    return Layout(header, columns, years, is_plain, unit)


def _lacking(layout: Layout) -> list[str]:
    if layout.is_plain:
        needed = {"reporter": "exporter", "partner": "importer"}
    else:
        needed = {"reporter": "Reporter Countries", "partner": "Partner Countries"}
        needed |= {"item": "Item", "element": "Element", "unit": "Unit"}
    lacks = [name for thing, name in needed.items() if not layout.identifier(thing)]
    if not layout.years:
        long = {"year": "year", "amount": "amount" if layout.is_plain else "Value"}
        lacks += [name for role, name in long.items() if role not in layout.columns]
    return lacks


def _refuse_repeats(table: str, layout: Layout) -> None:
    folded = [fold(name) for name in layout.header]
    for at in (*layout.identifiers.values(), *layout.amounts):
        if folded.count(folded[at]) > 1:
            raise KraftyError(f"{table}: two columns are named '{layout.header[at]}'. Keep one.")
