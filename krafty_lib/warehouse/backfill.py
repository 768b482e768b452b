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


def backfill(con: DuckDBPyConnection) -> None:
    """A stale item gets no routes, since its flows or settings may be newer than its clusters."""
    judge_reports(con)
    analyses, subjects = stored_analyses(con), known_subjects(con)
    current = con.sql("select item_code from analyses where not is_stale order by 1").fetchall()
    with progress("Upgrading the warehouse", len(current)) as advance:
        for first in range(0, len(current), _ITEMS_AT_ONCE):
            codes = [code for (code,) in current[first : first + _ITEMS_AT_ONCE]]
            for code in codes:
                wanted = analyses[code]
                settled = settle_item(con, subjects[code], wanted.measure, wanted.reported_by)
                store_routes(con, settled)
            rebuild_changes(con, *codes)
            advance(len(codes))
    if stale := [analysis.item for code, analysis in analyses.items() if (code,) not in current]:
        say(f"Stale, and without amounts or shocks until `krafty refresh`: {listed(stale, 5)}.")
