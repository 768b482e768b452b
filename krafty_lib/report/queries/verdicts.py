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


def read_verdicts(
    con: DuckDBPyConnection, item_code: int, earlier: Period, later: Period
) -> Verdicts:
    pair = {"item": item_code, "earlier": str(earlier), "later": str(later)}
    stored = "stored_" if fetch(con, Link, "report/change/stored_events", **pair) else ""
    return Verdicts(
        moves=fetch(con, Move, f"report/change/{stored}moves", **pair),
        links=fetch(con, Link, f"report/change/{stored}events", **pair),
    )
