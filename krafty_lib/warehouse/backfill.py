"""Works out, after a migration, the tables that the older release didn't store."""

from duckdb import DuckDBPyConnection

from krafty_lib.progress import progress, say
from krafty_lib.warehouse.analyses import stored_analyses
from krafty_lib.warehouse.changes import rebuild_changes
from krafty_lib.warehouse.routes import judge_reports, settle_item, store_routes
from krafty_lib.warehouse.subjects import known_subjects
from krafty_lib.words import listed

# As many as keep the comparisons of their years in little memory.
_ITEMS_AT_ONCE = 16


def backfill(con: DuckDBPyConnection, version: int) -> None:
    """Judge the stored clusters' changes by this release's rules."""
    if version == 1:
        _store_routes(con)
    query = "select item_code from krafty_internal.settled_items order by 1"
    codes = [code for (code,) in con.execute(query).fetchall()]
    with progress("Upgrading the warehouse", len(codes)) as advance:
        for first in range(0, len(codes), _ITEMS_AT_ONCE):
            batch = codes[first : first + _ITEMS_AT_ONCE]
            rebuild_changes(con, *batch)
            advance(len(batch))


def _store_routes(con: DuckDBPyConnection) -> None:
    """Version 1 kept none. A stale item gets none, as its flows may be newer than its clusters."""
    judge_reports(con)
    analyses, subjects = stored_analyses(con), known_subjects(con)
    current = con.sql("select item_code from analyses where not is_stale order by 1").fetchall()
    with progress("Settling the flows", len(current)) as advance:
        for (code,) in current:
            wanted = analyses[code]
            store_routes(con, settle_item(con, subjects[code], wanted.measure, wanted.reported_by))
            advance(1)
    if stale := [analysis.item for code, analysis in analyses.items() if (code,) not in current]:
        say(f"Stale, and without amounts or shocks until `krafty refresh`: {listed(stale, 5)}.")
