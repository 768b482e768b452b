"""The layouts of data/layouts.toml, which describes each key."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Any, Literal

from krafty_lib.ingest.vocabulary import read_toml

# The columns that can identify a country, the most reliable first.
COUNTRY_COLUMNS = ("fao", "code", "m49", "iso", "name")

Statistic = Literal["trade", "production"]


@dataclass(frozen=True)
class AmountHeaders:
    headers: Sequence[str]
    unit: str | None = None
    direction: str | None = None
    flag: Sequence[str] = ()
    is_optional: bool = False


@dataclass(frozen=True)
class BreakdownHeaders:
    headers: Sequence[str]
    totals: Sequence[str]


@dataclass(frozen=True, eq=False)
class Layout:
    name: str
    sides: Mapping[str, Sequence[str]]
    columns: Mapping[str, Sequence[str]]
    """The headers of each role. A country's roles are `reporter_fao`, `partner_name` and so on."""
    amounts: Sequence[AmountHeaders]
    breakdowns: Sequence[BreakdownHeaders]
    statistic: Statistic = "trade"
    is_fao: bool = False
    lists_reports: bool = False
    by_reporter: bool = False
    re_exports: Literal["included", "separate"] | None = None
    numbers: str | None = None
    needs: Sequence[str] = ()
    measured: Sequence[str] = ()
    directions: Mapping[str, str] = field(default_factory=dict)
    flags: Mapping[str, str] = field(default_factory=dict)
    ignored: Sequence[str] = ()

    @property
    def is_own(self) -> bool:
        """Whether a user made up the table, so that its codes and names follow no publisher."""
        return bool(self.measured)


@cache
def layouts(statistic: Statistic) -> tuple[Layout, ...]:
    entries = read_toml("layouts")
    every = (_layout(entries.get(each.get("like"), {}) | each) for each in entries.values())
    return tuple(layout for layout in every if layout.statistic == statistic)


def _layout(entry: dict[str, Any]) -> Layout:
    entry.pop("like", None)
    countries = {
        f"{side}_{kind}": [header.format(word) for header in headers for word in words]
        for kind, headers in entry.pop("countries").items()
        for side, words in entry["sides"].items()
    }
    return Layout(
        columns=entry.pop("columns") | countries,
        amounts=[AmountHeaders(**amount) for amount in entry.pop("amounts")],
        breakdowns=[BreakdownHeaders(**each) for each in entry.pop("breakdowns", [])],
        **entry,
    )
