"""Finds the file that the last release replaced, and brings krafty's tables back from it."""

from pathlib import Path

from duckdb import DuckDBPyConnection

from krafty_lib.errors import KraftyError
from krafty_lib.text.progress import progress
from krafty_lib.warehouse.database.connection import attach, file_of
from krafty_lib.warehouse.database.definitions import definitions
from krafty_lib.warehouse.database.sql_files import literal
from krafty_lib.warehouse.opening import discard_upgraded_copy, open_for_reading
from krafty_lib.warehouse.state.folder import StateFolder

# These never go back, so that no run's number and no cluster's id is given out twice.
_ONLY_FORWARDS = ("runs", "issued_cluster_ids", "format")
_RUNS = "select run_id, published_at, checksum from runs where run_id < ? order by run_id"


def find_backup(con: DuckDBPyConnection, state: StateFolder) -> Path:
    loads = con.execute("""
        select run_id from runs
        where is_new_source and run_id > all (select run_id from runs where command = 'rollback')
        order by run_id desc
    """).fetchall()
    for (run_id,) in loads:
        backup = state.backup_before(run_id)
        # The state folder may be that of another warehouse, which once had this name.
        if backup.exists():
            with attach(backup, read_only=True) as earlier:
                theirs = earlier.execute(_RUNS, [run_id]).fetchall()
            if theirs == con.execute(_RUNS, [run_id]).fetchall():
                return backup
    raise KraftyError(
        "There is nothing to go back to. A copy is kept when a release replaces another, and "
        f"until a rollback uses it; {state.path} has none."
    )


def restore(con: DuckDBPyConnection, backup: Path) -> None:
    """Refill krafty's tables in a draft. Whatever else it holds is the user's, and stays."""
    tables = [
        definition.full_name
        for name, definition in definitions().items()
        if definition.kind == "table" and name not in _ONLY_FORWARDS
    ]
    # A file that an older krafty wrote is read through an upgraded copy.
    with open_for_reading(backup) as earlier:
        readable = file_of(earlier)
    # The checkpoint frees the rows' blocks for the old ones, or the file would double.
    con.execute(";".join([*(f"truncate {table}" for table in tables), "checkpoint"]))
    con.execute(f"attach {literal(str(readable))} as backup (read_only)")
    with progress("Going back", len(tables)) as advance:
        for table in tables:
            con.execute(f"insert into {table} by name from backup.{table}")
            advance(1)
    con.execute("detach backup")
    discard_upgraded_copy(backup)
