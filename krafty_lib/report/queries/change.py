"""What a change report reads beside its item's own tables."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from typing import TypeVar

from duckdb import DuckDBPyConnection

from krafty_lib.report.queries.columns import PageTable, read_columns
from krafty_lib.text.periods import Period
from krafty_lib.warehouse.database.rows import fetch

Key = TypeVar("Key", bound=Hashable)

OTHER_SIDE = {"export": "import", "import": "export"}


@dataclass(frozen=True)
class RouteChange:
    """A route in both periods; sql/report/change/routes.sql tells its three amounts apart."""

    exporter: int
    importer: int
    exporter_heir: int
    importer_heir: int
    exporter_cluster: int | None
    importer_cluster: int | None
    from_amount: float
    to_amount: float
    from_missing: float
    to_missing: float
    from_counted: float
    to_counted: float
    from_comparable: float
    to_comparable: float
    export_change: float | None
    import_change: float | None

    def country(self, side: str) -> int:
        """The country at one end; a state that has ended goes with its largest successor."""
        return self.exporter_heir if side == "export" else self.importer_heir

    def cluster(self, side: str) -> int | None:
        return self.exporter_cluster if side == "export" else self.importer_cluster


@dataclass(frozen=True)
class Shift:
    """A share or an amount in the earlier period and in the later."""

    before: float = 0
    after: float = 0

    @property
    def change(self) -> float:
        return self.after - self.before

    @property
    def size(self) -> float:
        return max(self.before, self.after)


@dataclass(frozen=True)
class Comparison:
    """`gaps` has, for each period, what its reports leave out."""

    routes: Sequence[RouteChange]
    moves: PageTable
    joint: PageTable
    gaps: Sequence[PageTable]


def read_comparison(
    con: DuckDBPyConnection, item_code: int, earlier: Period, later: Period
) -> Comparison:
    pair = {"item": item_code, "earlier": str(earlier), "later": str(later)}
    years = {"item": item_code, "from_year": earlier.last, "to_year": later.last}
    stored = read_columns(con, "change/stored_moves", **years)
    is_stored = stored["country"] and len(earlier.years) == len(later.years) == 1
    return Comparison(
        routes=fetch(con, RouteChange, "report/change/routes", **pair),
        moves=stored if is_stored else read_columns(con, "change/moves", **pair),
        joint=read_columns(con, "change/joint", **years),
        gaps=[
            read_columns(con, "change/gaps", item=item_code, first=each.first, last=each.last)
            for each in (earlier, later)
        ],
    )


def shares_by(routes: Sequence[RouteChange], key: Callable[[RouteChange], Key]) -> dict[Key, Shift]:
    """Each group's share of these routes' trade, as compare_cluster_flows counts it."""
    before: dict[Key, float] = defaultdict(float)
    after: dict[Key, float] = defaultdict(float)
    for route in routes:
        before[key(route)] += route.from_counted
        after[key(route)] += route.to_counted
    totals = sum(before.values()) or 1, sum(after.values()) or 1
    return {name: Shift(before[name] / totals[0], after[name] / totals[1]) for name in before}


def country_shares(routes: Sequence[RouteChange], side: str) -> dict[int, Shift]:
    return shares_by(routes, lambda route: route.country(side))
