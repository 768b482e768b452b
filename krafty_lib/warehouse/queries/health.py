"""Whether a warehouse's refreshes are going well."""

import shutil
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from pathlib import Path

from duckdb import DuckDBPyConnection

from krafty_lib.defaults import cache_folder
from krafty_lib.fao.locations import is_url
from krafty_lib.text.words import counted
from krafty_lib.warehouse.opening import open_for_reading
from krafty_lib.warehouse.state.folder import StateFolder
from krafty_lib.warehouse.state.outbox import Outbox
from krafty_lib.warehouse.state.waiting import waiting_release

# A draft starts as a copy of the warehouse. Its new results are written beside the old ones, and
# the fits are kept in files until they are published.
DRAFT_GROWTH = 2
# For each row of the source: its files while it is loaded, and the flows that it is compared with.
SCRATCH_BYTES_A_ROW = 65
# FAO's 52 million rows come as 421 MB.
DOWNLOAD_BYTES_A_ROW = 9


def find_problems(db: Path, max_age: timedelta) -> list[str]:
    """Each is a sentence for the operator; there are none if all is well."""
    state = StateFolder(db)
    problems = Outbox(state).problems()
    if state.is_failing() and (failure := state.last_failure()):
        cause, *_ = failure.message.split("\n")  # `status` prints the rest above
        problems.append(f"The last attempt failed. {cause.removesuffix(':')}")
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
        needs = _disk_needs(con, state.db)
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

    # A refresh that is running has taken its share already.
    return problems if state.running() else [*problems, *_full_disks(needs)]


def _disk_needs(con: DuckDBPyConnection, db: Path) -> dict[Path, int]:
    """The bytes that a refresh with a new release takes at its peak, by folder."""
    kind, locations, n_rows = con.execute(
        "select kind, locations, n_rows from krafty_internal.current_source"
    ).fetchall()[0]
    is_downloaded = kind == "fao" or any(map(is_url, locations))
    return {
        db.parent: DRAFT_GROWTH * db.stat().st_size + SCRATCH_BYTES_A_ROW * n_rows,
        cache_folder(): DOWNLOAD_BYTES_A_ROW * n_rows * is_downloaded,
    }


def _full_disks(needs: dict[Path, int]) -> Iterator[str]:
    by_disk: dict[int, tuple[Path, int]] = {}
    for folder, n_bytes in needs.items():
        existing = next(path for path in (folder, *folder.parents) if path.exists())
        first, so_far = by_disk.get(existing.stat().st_dev, (existing, 0))
        by_disk[existing.stat().st_dev] = first, so_far + n_bytes
    for folder, needed in by_disk.values():
        if (free := shutil.disk_usage(folder).free) < needed:
            yield (
                f"The disk of {folder} has {free / 1e6:,.0f} MB free, and a refresh with a new "
                f"release needs about {needed / 1e6:,.0f} MB."
            )
