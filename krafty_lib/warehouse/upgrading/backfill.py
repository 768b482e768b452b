"""Works out, after a migration, the tables that the older release didn't store."""

from duckdb import DuckDBPyConnection

from krafty_lib.text.progress import progress, say
from krafty_lib.text.words import listed
from krafty_lib.warehouse.naming.subjects import known_subjects
from krafty_lib.warehouse.results.analyses import stored_analyses
from krafty_lib.warehouse.results.changes import rebuild_changes
from krafty_lib.warehouse.results.routes import judge_reports, settle_item, store_routes

# As many as keep the comparisons of their years in little memory.
_ITEMS_AT_ONCE = 16


def backfill(con: DuckDBPyConnection) -> None:
    """Settle the stored items' flows, and judge their clusters' changes, by this release's rules.

    A stale item isn't settled again, since the flows may be newer than its clusters.
    """
    judge_reports(con)
    analyses, subjects = stored_analyses(con), known_subjects(con)
    current = _codes(con, "select item_code from analyses where not (is_stale or is_retired)")
    kept = _codes(con, "select item_code from krafty_internal.settled_items")
    codes = sorted(current | kept)
    with progress("Upgrading the warehouse", len(codes)) as advance:
        for first in range(0, len(codes), _ITEMS_AT_ONCE):
            batch = codes[first : first + _ITEMS_AT_ONCE]
            for code in sorted(current.intersection(batch)):
                wanted = analyses[code]
                settled = settle_item(con, subjects[code], wanted.measure, wanted.reported_by)
                store_routes(con, settled)
            rebuild_changes(con, *batch)
            advance(len(batch))
    if bare := [analysis.item for code, analysis in analyses.items() if code not in codes]:
        say(f"Stale, and without amounts or shocks until `krafty refresh`: {listed(bare, 5)}.")


def _codes(con: DuckDBPyConnection, query: str) -> set[int]:
    return {code for (code,) in con.execute(query).fetchall()}
