"""Opens a warehouse file. No connection outlives its `with`, or it would miss the next swap."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import duckdb
from duckdb import DuckDBPyConnection

from krafty_lib.errors import KraftyError
from krafty_lib.warehouse.format import stored_format
from krafty_lib.warehouse.sql_files import literal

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


@contextmanager
def open_for_writing(path: Path) -> Iterator[DuckDBPyConnection]:
    """Create or open a file that nobody else uses, with the schema up to date."""
    settings = {"storage_compatibility_version": STORAGE_VERSION, "memory_limit": MEMORY_LIMIT}
    with duckdb.connect(path, config={**settings}) as con:
        _hide_progress_bar(con)
        stored = stored_format(con)
        # A name that was given up to the user may be free again.
        if not stored or not stored.is_current or stored.has_given_way:
            from krafty_lib.warehouse.schema import apply_schema

            apply_schema(con, stored)
        yield con


@contextmanager
def open_for_reading(path: Path) -> Iterator[DuckDBPyConnection]:
    """Reading changes no file: that of an older release is read through an upgraded copy."""
    if not path.exists():
        raise KraftyError(
            f"There is no warehouse at {path}. Make one with `krafty refresh --sample` or "
            "`krafty refresh --fao`, or name another with --db."
        )
    with attach(path, read_only=True) as con:
        stored = stored_format(con)
        if stored is None:
            raise KraftyError(f"{path} is a DuckDB file, but not a krafty warehouse.")
        if stored.is_current:
            stored.prefer_own_names(con)
            yield con
            return
        from krafty_lib.warehouse.upgraded_copies import upgraded_copy

        upgraded = upgraded_copy(path.resolve())
    with open_for_reading(upgraded) as con:
        yield con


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
