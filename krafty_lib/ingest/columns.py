"""Which column of a table holds what."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from krafty_lib.ingest.directions import Reporter
from krafty_lib.ingest.layouts import COUNTRY_COLUMNS, Layout

# The roles of the columns that say each thing about a row.
THINGS = {
    "reporter": tuple(f"reporter_{kind}" for kind in COUNTRY_COLUMNS),
    "partner": tuple(f"partner_{kind}" for kind in COUNTRY_COLUMNS),
    "item": ("item_fao", "item_cpc", "hs_code", "product_code", "classification", "item"),
    "direction": ("element_code", "direction"),
    "year": ("year", "period", "quarter", "month"),
    "unit": ("unit", "element_code"),
}


@dataclass(frozen=True)
class Amount:
    at: int
    unit: str | None = None
    """None if each row gives it, or nothing does."""
    unit_from: Literal["header", "column", "option", "default"] | None = "header"
    reported_by: Reporter | None = None
    """Set where exports and imports stand side by side."""
    flag: int | None = None
    year: int | None = None
    """Set in a wide table."""
    is_optional: bool = False
    """If so, 0 stands for no figure."""


@dataclass(frozen=True)
class Breakdown:
    at: int
    totals: frozenset[str] = frozenset()
    """Its layout's own words for a total. Empty for a column that the user adds up."""


@dataclass(frozen=True)
class Columns:
    """Columns are given by their position in the header."""

    layout: Layout
    header: tuple[str, ...]
    roles: Mapping[str, int]
    amounts: tuple[Amount, ...]
    breakdowns: tuple[Breakdown, ...]
    ignored: tuple[int, ...]
    """Those that the layout or the user says can't change what a row means."""
    by_reporter: bool
    """If so, the first country is the one that reports; if not, the one that exports."""
    lists_shipments: bool
    """If so, rows that look alike are added up, and none is a repeat."""

    def of(self, thing: str) -> dict[str, int]:
        return {role: self.roles[role] for role in THINGS[thing] if role in self.roles}

    def name_of(self, thing: str) -> str:
        """The header of the column that says it best."""
        return self.name(next(iter(self.of(thing).values())))

    def name(self, at: int) -> str:
        return self.header[at] or f"column {at + 1}"

    @property
    def is_wide(self) -> bool:
        return any(amount.year for amount in self.amounts)

    @property
    def read(self) -> set[int]:
        flags = (amount.flag for amount in self.amounts if amount.flag is not None)
        return {*self.roles.values(), *flags, *(each.at for each in self.amounts + self.breakdowns)}

    @property
    def unread(self) -> list[int]:
        """Those that nobody has explained."""
        return sorted(set(range(len(self.header))) - self.read - set(self.ignored))

    @property
    def parsed(self) -> list[int]:
        """The first is among them, since that is where a spreadsheet writes "Total"."""
        return sorted({0, *self.read, *self.unread})

    def lacking(self) -> list[str]:
        """The things that the layout needs and the header doesn't have."""
        lacks = [thing for thing in (*self.layout.sides, *self.layout.needs) if not self.of(thing)]
        has_sides = self.amounts and all(each.reported_by is not None for each in self.amounts)
        if self.by_reporter and not (self.of("direction") or has_sides):
            lacks.append("direction")
        if not self.is_wide and not self.roles.keys() & {"year", "period"}:
            lacks.append("year")
        return lacks if self.amounts else [*lacks, "amount"]

    def usual_header(self, thing: str) -> str:
        if thing == "amount":
            return self.layout.amounts[0].headers[0]
        known = (self.layout.columns.get(role) for role in (thing, *THINGS[thing][::-1]))
        return next((headers[0] for headers in known if headers), thing)
