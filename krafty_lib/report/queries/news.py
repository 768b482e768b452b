"""The rows from which the findings of a change report are written."""

from collections.abc import Sequence
from dataclasses import dataclass

from duckdb import DuckDBPyConnection

from krafty_lib.periods import Period
from krafty_lib.report.queries.site import Item, Source
from krafty_lib.report.queries.verdicts import Verdicts, read_verdicts
from krafty_lib.warehouse.rows import fetch

MOST_SHOCKS = 3


@dataclass(frozen=True)
class Limits:
    large_share: float
    over_unobserved: float
    most_unobserved_for_trend: float


@dataclass(frozen=True)
class Trader:
    """`like` figures are like for like; the others are as recorded."""

    short_name: str
    side: str
    from_amount: float | None
    to_amount: float | None
    from_share: float
    to_share: float
    from_like: float
    to_like: float
    like_gain: float
    unobserved_share: float
    has_state_changed: bool
    is_likely_hub: bool


@dataclass(frozen=True)
class SilentGiant:
    short_name: str
    side: str
    is_silent_earlier: bool
    is_silent_later: bool
    reported_year: int
    reported_share: float
    share_before: float | None
    peak_share: float | None
    peak_year: int | None


@dataclass(frozen=True)
class Leader:
    short_name: str
    from_share: float
    to_share: float


@dataclass(frozen=True)
class Interim:
    """The comparison with a silent giant's end moved to the nearest year that it reported."""

    giant: SilentGiant
    earlier: Period
    later: Period
    leaders: Sequence[Leader]


@dataclass(frozen=True)
class Structure:
    from_top_three_export_share: float | None
    to_top_three_export_share: float | None
    from_in_cluster_share: float | None
    to_in_cluster_share: float | None
    from_in_region_share: float | None
    to_in_region_share: float | None


@dataclass(frozen=True)
class Shock:
    country_code: int
    year: int
    description: str


@dataclass(frozen=True)
class News:
    source: Source
    item: Item
    earlier: Period
    later: Period
    limits: Limits
    traders: Sequence[Trader]
    silent_giants: Sequence[SilentGiant]
    interim: Interim | None
    shocks: Sequence[Shock]
    verdicts: Verdicts
    structure: Structure

    @property
    def is_one_step(self) -> bool:
        return self.later.last - self.earlier.last == 1

    @property
    def both(self) -> str:
        return (
            "both years"
            if len(self.earlier.years) == len(self.later.years) == 1
            else "both periods"
        )


def read_news(
    con: DuckDBPyConnection, source: Source, item: Item, earlier: Period, later: Period
) -> News:
    item_code = item.item_code
    pair = {"item": item_code, "earlier": str(earlier), "later": str(later)}
    between = {"item": item_code, "after": earlier.last, "until": later.last, "most": MOST_SHOCKS}
    spans = _spans(earlier, later)
    giants = fetch(con, SilentGiant, "report/news/silent_giants", item=item_code, **spans)
    return News(
        source,
        item,
        earlier,
        later,
        limits=fetch(con, Limits, "report/news/limits")[0],
        traders=fetch(con, Trader, "report/news/traders", **pair),
        silent_giants=giants,
        interim=_interim(con, item_code, earlier, later, giants[0]) if giants else None,
        shocks=fetch(con, Shock, "report/news/shocks", **between),
        verdicts=read_verdicts(con, item_code, earlier, later),
        structure=fetch(con, Structure, "report/news/structure", **pair)[0],
    )


def _interim(
    con: DuckDBPyConnection, item_code: int, earlier: Period, later: Period, giant: SilentGiant
) -> Interim | None:
    def moved(period: Period) -> Period:
        return Period(giant.reported_year - (period.last - period.first), giant.reported_year)

    if giant.is_silent_earlier and giant.is_silent_later:
        return None
    earlier, later = (earlier, moved(later)) if giant.is_silent_later else (moved(earlier), later)
    if later.first <= earlier.last:
        return None
    chosen = {"item": item_code, "side": giant.side} | _spans(earlier, later)
    return Interim(giant, earlier, later, fetch(con, Leader, "report/news/leaders", **chosen))


def _spans(earlier: Period, later: Period) -> dict[str, int]:
    ends = earlier.first, earlier.last, later.first, later.last
    return dict(zip(("first_a", "last_a", "first_b", "last_b"), ends, strict=True))
