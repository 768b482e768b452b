"""Connections to a DuckDB file, with the settings that a warehouse needs."""

from pathlib import Path

import duckdb
from duckdb import DuckDBPyConnection

from krafty_lib.errors import KraftyError
from krafty_lib.warehouse.database.sql_files import literal

# DuckDB 2's own format can't be opened by 1.x clients.
STORAGE_VERSION = "v1.2.0"
# Left alone, DuckDB would take 80% of the machine before it spilled to disk.
MEMORY_LIMIT = "1GB"


class WarehouseBusyError(KraftyError):
    def __init__(self, path: Path, cause: duckdb.Error) -> None:
        super().__init__(
            f"Another connection holds {path} for writing. Close it, or open it with "
            f"read_only=True, which blocks nothing. DuckDB says: {cause}"
        )


def connect(path: Path) -> DuckDBPyConnection:
    """Create or open a file for writing, whatever it holds."""
    settings = {"storage_compatibility_version": STORAGE_VERSION, "memory_limit": MEMORY_LIMIT}
    con = duckdb.connect(path, config={**settings})
    _hide_progress_bar(con)
    return con


def attach(path: Path, *, read_only: bool) -> DuckDBPyConnection:
    """Open the file that has this name now, whatever it holds.

    `duckdb.connect(path)` would hand back an older file that this process still has open.
    """
    con = duckdb.connect()
    try:
        _hide_progress_bar(con)
        con.execute(
            f"attach {literal(str(path))} as warehouse (type duckdb, read_only {read_only}); "
            "use warehouse"
        )
    except duckdb.Error as error:
        con.close()
        if isinstance(error, duckdb.ResourceInUseException) or "lock on file" in str(error):
            raise WarehouseBusyError(path, error) from error
        raise KraftyError(f"Can't open {path} as a warehouse. {error}") from error
    return con


def another_connection(con: DuckDBPyConnection) -> DuckDBPyConnection:
    """A connection to the same warehouse, for another thread."""
    ((path,),) = con.execute("select current_setting('search_path')").fetchall()
    other = con.cursor()
    _hide_progress_bar(other)
    other.execute("set search_path = ?", [path or "main"])
    return other


def file_of(con: DuckDBPyConnection) -> Path:
    query = "select path from duckdb_databases() where database_name = current_database()"
    return Path(con.execute(query).fetchall()[0][0])


def log_of(db: Path) -> Path:
    """DuckDB's write-ahead log, which exists only while it holds writes that `db` lacks."""
    return db.with_name(f"{db.name}.wal")


def _hide_progress_bar(con: DuckDBPyConnection) -> None:
    # In Jupyter without ipywidgets the bar is off already, and DuckDB refuses to set it at all.
    if con.execute("select current_setting('enable_progress_bar')").fetchall() == [(True,)]:
        con.execute("set enable_progress_bar = false")
