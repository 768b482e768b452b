"""Which column of a table holds what."""

from collections.abc import Mapping
from dataclasses import dataclass

from krafty_lib.ingest.layouts import COUNTRY_COLUMNS, SIDES, Layout

# The roles of the columns that say each thing about a row.
THINGS = {
    **{side: tuple(f"{side}_{kind}" for kind in COUNTRY_COLUMNS) for side in SIDES},
    "item": ("item_fao", "item_cpc", "hs_code", "product_code", "item"),
    "direction": ("element_code", "direction"),
    "year": ("year", "period", "month"),
    "unit": ("unit", "element_code"),
}


@dataclass(frozen=True)
class Amount:
    at: int
    unit: str | None = None
    """None if the row gives it, or nothing does."""
    flag: int | None = None
    year: int | None = None
    """Set in a wide table."""
    zero_is_unknown: bool = False


@dataclass(frozen=True)
class Breakdown:
    at: int
    totals: frozenset[str]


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

    def of(self, thing: str) -> dict[str, int]:
        return {role: self.roles[role] for role in THINGS[thing] if role in self.roles}

    def first_of(self, thing: str) -> int:
        return next(iter(self.of(thing).values()))

    @property
    def is_wide(self) -> bool:
        return any(amount.year for amount in self.amounts)

    @property
    def lacks_units(self) -> bool:
        return not self.of("unit") and not all(amount.unit for amount in self.amounts)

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

    def name(self, at: int) -> str:
        return self.header[at] or f"column {at + 1}"

    def lacking(self) -> list[str]:
        """What the layout needs and the header doesn't have."""
        needs = dict.fromkeys([*SIDES, *self.layout.needs])
        lacks = [self._word_for(thing) for thing in needs if not self.of(thing)]
        if not self.is_wide and not self.roles.keys() & {"year", "period"}:
            lacks.append(self._word_for("year"))
        return lacks if self.amounts else [*lacks, self.layout.amounts[0].headers[0]]

    def _word_for(self, thing: str) -> str:
        known = (self.layout.columns.get(role) for role in (thing, *THINGS[thing][::-1]))
        return next(headers[0] for headers in known if headers)
