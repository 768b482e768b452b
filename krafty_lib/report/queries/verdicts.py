"""Who moved between two periods, and what became of each cluster."""

from collections.abc import Sequence
from dataclasses import dataclass

from duckdb import DuckDBPyConnection

from krafty_lib.periods import Period
from krafty_lib.warehouse.rows import fetch


@dataclass(frozen=True)
class Move:
    country_code: int
    short_name: str
    from_cluster_id: int | None
    to_cluster_id: int | None
    change: str
    verdict: str | None
    reason: str | None
    trade_change: str | None
    amount_redirected: float
    is_large: bool
    is_lasting: bool | None


@dataclass(frozen=True)
class Link:
    event: str
    from_cluster_id: int | None
    to_cluster_id: int | None
    from_cluster_name: str | None
    to_cluster_name: str | None
    n_countries: int
    from_n_countries: int | None
    to_n_countries: int | None


@dataclass(frozen=True)
class Verdicts:
    moves: Sequence[Move]
    links: Sequence[Link]

    @property
    def heirs(self) -> dict[int, int]:
        """The later id of each earlier cluster that continues."""
        return {
            link.from_cluster_id: link.to_cluster_id
            for link in self.links
            if link.event == "continued" and link.from_cluster_id and link.to_cluster_id
        }


def read_verdicts(
    con: DuckDBPyConnection, item_code: int, earlier: Period, later: Period
) -> Verdicts:
    pair = {"item": item_code, "earlier": str(earlier), "later": str(later)}
    if links := fetch(con, Link, "report/change/stored_events", **pair):
        return Verdicts(fetch(con, Move, "report/change/stored_moves", **pair), links)
    moves = fetch(con, Move, "report/change/moves", **pair)
    return Verdicts(moves, fetch(con, Link, "report/change/events", **pair))
