"""Whether a warehouse's refreshes are going well."""

import shutil
from datetime import UTC, datetime, timedelta
from pathlib import Path

from krafty_lib.warehouse.connection import open_for_reading
from krafty_lib.warehouse.state import StateFolder
from krafty_lib.words import counted


def find_problems(db: Path, max_age: timedelta) -> list[str]:
    """Each is a sentence for the operator; there are none if all is well."""
    state, problems = StateFolder(db), []
    if state.is_failing() and (failure := state.last_failure()):
        problems.append(f"The last attempt failed. {failure.message}")
    if not db.exists():
        return [*problems, "There is no warehouse yet."]

    with open_for_reading(db) as con:
        ((n_stale, published_at),) = con.execute("""
            select
                (select count(*) from analyses where is_stale),
                (select max(published_at) from runs where command = 'refresh')
        """).fetchall()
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
