"""The source and the analysed items: what decides which reports there are."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date
from typing import Self

from duckdb import DuckDBPyConnection

from krafty_lib.errors import KraftyError
from krafty_lib.warehouse.database.rows import fetch

# FAO's "Rice" is a few percent of the trade in rice.
_CLEARER_NAMES = {(27, "Rice"): "Rice (paddy only)"}


@dataclass(frozen=True)
class SiteItem:
    """An analysis. Its figures are those of `main_year`: the last complete one, if any is.

    `parts` name the source's items that it adds up, and `merged` its groups of countries.
    """

    item_code: int
    name: str
    measure: str
    unit: str
    recipe: str
    k: int | None
    seed: int
    stale_reason: str | None
    is_retired: bool
    source: str | None
    release_date: date | None
    checksum: str | None
    years: list[int]
    provisional_years: list[int]
    crossed_years: list[list[int]]
    reporting_sides: list[str]
    parts: list[str]
    merged: list[str]
    main_year: int
    world_amount: float | None
    redirected_share: float | None
    fits_digest: str

    @property
    def title(self) -> str:
        return _CLEARER_NAMES.get((self.item_code, self.name), self.name)


@dataclass(frozen=True)
class SiteSource:
    """`production` words the source of production figures, if there are any."""

    description: str
    is_fao_data: bool
    lists_reports: bool
    is_whole_world: bool
    release_date: date | None
    accessed_on: date | None
    checksum: str
    production: str | None
    production_checksum: str | None

    @property
    def scope(self) -> str:
        """The word for all of this source's trade."""
        return "world" if self.is_whole_world else "total"

    def behind(self, item: SiteItem) -> Self:
        """The source of an item's figures, which for a stale item is an earlier one."""
        if item.source is None or item.checksum is None or item.checksum == self.checksum:
            return self
        return replace(
            self,
            description=item.source,
            release_date=item.release_date,
            accessed_on=None,
            checksum=item.checksum,
        )


def read_source(con: DuckDBPyConnection) -> SiteSource:
    sources = fetch(con, SiteSource, "report/source")
    if not sources:
        raise KraftyError("The warehouse is empty. Fill it with `krafty refresh`.")
    return sources[0]


def largest_first(items: Sequence[SiteItem]) -> list[SiteItem]:
    """Units can't be compared, so tonnes come first; and an item that has ended comes last."""
    latest = max((item.main_year or 0 for item in items), default=0)
    return sorted(
        items,
        key=lambda i: (latest not in i.years, i.unit != "t", i.unit, -(i.world_amount or 0)),
    )


def year_labels(items: Sequence[SiteItem]) -> list[tuple[int, str]]:
    provisional = {year for item in items for year in item.provisional_years}
    years = sorted({year for item in items for year in item.years})
    return [(year, f"{year}{' (provisional)' * (year in provisional)}") for year in years]


def read_items(con: DuckDBPyConnection) -> list[SiteItem]:
    """The most changed first."""
    return fetch(con, SiteItem, "report/items")
