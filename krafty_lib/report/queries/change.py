"""What a change report reads beside its item's own tables."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from duckdb import DuckDBPyConnection

from krafty_lib.periods import Period
from krafty_lib.report.queries.columns import Columns, read_columns
from krafty_lib.report.queries.site import Item
from krafty_lib.report.queries.verdicts import Verdicts, read_verdicts
from krafty_lib.warehouse.rows import fetch

# Less unreported trade than this share of a total is within the noise of the figures.
SHORT_SHARE = 0.05
# A silence is marked when that side holds this share of the country's trade, or of the world's.
MARKED_OWN_SHARE = 0.1
MARKED_WORLD_SHARE = 0.005

# The fields that a page's script reads, and its names for those that it shortens.
_CLUSTERS = ("from_cluster_id", "to_cluster_id")
_EVENT_COLUMNS = ("event", *_CLUSTERS, "n_countries")
_MOVE_COLUMNS = (
    *("country_code", *_CLUSTERS, "change", "verdict", "reason", "trade_change"),
    *("amount_redirected", "is_large", "is_lasting"),
)
_SHORT_NAMES = {
    "country_code": "country",
    "from_cluster_id": "from_cluster",
    "to_cluster_id": "to_cluster",
    "amount_redirected": "redirected",
}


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

    item: Item
    periods: tuple[Period, Period]
    verdicts: Verdicts
    cross_years: Columns
    totals: dict[Period, list[Total]]

    @property
    def moves(self) -> Columns:
        """The countries that changed cluster or trade."""
        told = [row for row in self.verdicts.moves if row.change != "stayed" or row.trade_change]
        return _as_columns(told, _MOVE_COLUMNS)

    @property
    def events(self) -> Columns:
        return _as_columns(self.verdicts.links, _EVENT_COLUMNS)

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


def read_change(con: DuckDBPyConnection, item: Item, earlier: Period, later: Period) -> Change:
    code = item.item_code
    years = {"item": code, "from_year": earlier.last, "to_year": later.last}
    return Change(
        item,
        (earlier, later),
        verdicts=read_verdicts(con, code, earlier, later),
        cross_years=read_columns(con, "change/cross_years", **years),
        totals={
            p: fetch(con, Total, "report/change/traders", item=code, first=p.first, last=p.last)
            for p in (earlier, later)
        },
    )


def _as_columns(rows: Sequence[object], fields: Sequence[str]) -> Columns:
    return {_SHORT_NAMES.get(name, name): [getattr(row, name) for row in rows] for name in fields}
