"""Whether a warehouse's refreshes are going well."""

import shutil
from datetime import UTC, datetime, timedelta
from pathlib import Path

from krafty_lib.warehouse.connection import open_for_reading
from krafty_lib.warehouse.outbox import Outbox
from krafty_lib.warehouse.state import StateFolder
from krafty_lib.warehouse.waiting import waiting_release
from krafty_lib.words import counted


def find_problems(db: Path, max_age: timedelta) -> list[str]:
    """Each is a sentence for the operator; there are none if all is well."""
    state = StateFolder(db)
    problems = Outbox(state).problems()
    if state.is_failing() and (failure := state.last_failure()):
        problems.append(f"The last attempt failed. {failure.message}")
    if not db.exists():
        return [*problems, "There is no warehouse yet."]

    with open_for_reading(db) as con:
        ((n_held, n_stale, published_at),) = con.execute("""
            select
                count(*) filter (is_held),
                count(*) filter (is_stale and not is_held),
                (select max(published_at) from runs where command = 'refresh')
            from analyses
        """).fetchall()
    waiting = waiting_release(state)
    if waiting and waiting.changes:
        problems.append("A release is held until `krafty accept`, or until it is corrected.")
    if n_held:
        problems.append(f"New flows of {counted(n_held, 'item')} are held until `krafty accept`.")
    if n_stale:
        problems.append(f"The results of {counted(n_stale, 'item')} are stale.")

    # A warehouse that was copied here has no record but its own.
    success = state.last_success()
    refreshed_at = success.at if success else published_at and published_at.replace(tzinfo=UTC)
    if not refreshed_at:
        problems.append("No refresh has succeeded yet.")
    elif datetime.now(UTC) - refreshed_at > max_age:
        problems.append(f"No refresh has succeeded since {refreshed_at:%F %R} UTC.")

    free, needed = shutil.disk_usage(state.db.parent).free, db.stat().st_size
    if free < needed and not state.running():
        problems.append(
            f"The disk has {free / 1e6:,.0f} MB free, and a refresh needs {needed / 1e6:,.0f} MB."
        )
    return problems
