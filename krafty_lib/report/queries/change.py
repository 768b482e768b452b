"""What a change report reads beside its item's own tables."""

from collections import defaultdict
from dataclasses import dataclass

from duckdb import DuckDBPyConnection

from krafty_lib.periods import Period
from krafty_lib.report.queries.columns import Columns, read_columns
from krafty_lib.report.queries.news import News
from krafty_lib.report.queries.verdicts import Verdicts
from krafty_lib.warehouse.rows import fetch

# Less unreported trade than this share of a total is within the noise of the figures.
SHORT_SHARE = 0.05
# A silence is marked when that side holds this share of the country's trade, or of the world's.
MARKED_OWN_SHARE = 0.1
MARKED_WORLD_SHARE = 0.005


@dataclass(frozen=True)
class Total:
    """A country's yearly exports or imports; `missing` is what nobody reported."""

    side: str
    country_code: int
    amount: float
    missing: float
    is_silent: bool

    @property
    def whole(self) -> float:
        return self.amount + self.missing

    @property
    def is_unknown(self) -> bool:
        return not self.amount and (self.missing > 0 or self.is_silent)

    @property
    def is_short(self) -> bool:
        return self.missing > SHORT_SHARE * self.whole


@dataclass(frozen=True)
class Change:
    """`totals` has the rows of each period, the largest of each side first."""

    periods: tuple[Period, Period]
    verdicts: Verdicts
    cross_years: Columns
    totals: dict[Period, list[Total]]

    def silent(self, period: Period) -> set[int]:
        """The countries whose silence matters enough to be marked."""
        sizes: dict[int, float] = defaultdict(float)
        for total in self.totals[period]:
            sizes[total.country_code] += total.whole
        of_world = MARKED_WORLD_SHARE * sum(sizes.values()) / 2
        return {
            total.country_code
            for total in self.totals[period]
            if total.is_silent
            and total.whole > min(MARKED_OWN_SHARE * sizes[total.country_code], of_world)
        }


def read_change(con: DuckDBPyConnection, news: News) -> Change:
    code, earlier, later = news.item.item_code, news.earlier, news.later
    years = {"item": code, "from_year": earlier.last, "to_year": later.last}
    return Change(
        (earlier, later),
        verdicts=news.verdicts,
        cross_years=read_columns(con, "change/cross_years", **years),
        totals={
            p: fetch(con, Total, "report/change/traders", item=code, first=p.first, last=p.last)
            for p in (earlier, later)
        },
    )
