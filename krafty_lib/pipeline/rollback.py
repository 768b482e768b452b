"""Goes back to what was published before the last release."""

from pathlib import Path

from krafty_lib.pipeline.check import check
from krafty_lib.pipeline.publish import Run, publish
from krafty_lib.report.publish import publish_reports
from krafty_lib.text.words import listed
from krafty_lib.warehouse.naming.lookup import analysed_items
from krafty_lib.warehouse.opening import open_for_reading
from krafty_lib.warehouse.publishing.backups import find_backup, restore
from krafty_lib.warehouse.publishing.swap import editing
from krafty_lib.warehouse.results.analyses import next_run_id
from krafty_lib.warehouse.state.folder import StateFolder
from krafty_lib.warehouse.state.waiting import loaded_release, set_waiting


def roll_back(db: Path, reports: Path | None, wait: float) -> str:
    """Without `reports`, those are redrawn that the last refresh drew."""
    state = StateFolder(db)
    with open_for_reading(db):  # for its message, if there is no warehouse
        reports = reports or state.reports_folder()
    with state.write_lock():
        with editing(state, wait) as edit:
            backup = find_backup(edit.con, state)
            con = edit.begin()
            undone, items = loaded_release(con), analysed_items(con)
            had_failed = bool(con.execute("from analyses where is_stale").fetchall())
            restore(con, backup)
            restored, kept = loaded_release(con), analysed_items(con)
            publish(edit, Run(next_run_id(con), "rollback", n_items=len(kept)), check(con))
        state.discard_backups()
        set_waiting(state, undone)
        if had_failed:  # on items that were held or failed, which went with the release
            state.forget_failure()
        index = publish_reports(db, reports).index if reports else None

    assert undone
    assert restored
    lines = [
        f"Went back to {restored.description}, as it was published before the last release.",
        f"Undid {undone.description}. Refreshes keep it out until `krafty accept`.",
    ]
    if added_since := [name for code, name in items.items() if code not in kept]:
        lines.append(f"Not analysed then, and so not now: {listed(added_since, 10)}.")
    return "\n".join([*lines, *([f"Reports:   {index}"] if index else [])])
