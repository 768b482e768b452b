"""Opens a warehouse file. No connection outlives its `with`, or it would miss the next swap."""

import hashlib
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import duckdb
from duckdb import DuckDBPyConnection

from krafty_lib.cache import cache_folder
from krafty_lib.errors import KraftyError
from krafty_lib.progress import say
from krafty_lib.warehouse.definitions import definitions_digest
from krafty_lib.warehouse.schema import apply_schema, is_up_to_date, stored_format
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
        if not is_up_to_date(con):
            apply_schema(con)
        yield con


@contextmanager
def open_for_reading(path: Path) -> Iterator[DuckDBPyConnection]:
    """Reading changes no file: that of an older release is read through an upgraded copy."""
    if not path.exists():
        raise KraftyError(
            f"There is no warehouse at {path}. Make one with `krafty refresh --sample` or "
            "`krafty refresh --fao`, or name another with --db."
        )
    copies = cache_folder() / "upgraded" / _digest(path.resolve())
    with attach(path, read_only=True) as con:
        if stored_format(con) is None:
            raise KraftyError(f"{path} is a DuckDB file, but not a krafty warehouse.")
        if is_up_to_date(con):
            shutil.rmtree(copies, ignore_errors=True)
            yield con
            return
        upgraded = _upgraded_copy(path.resolve(), copies)
    with attach(upgraded, read_only=True) as con:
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
    ((catalog,),) = con.execute("select current_database()").fetchall()
    other = con.cursor()
    _hide_progress_bar(other)
    other.execute("set schema = ?", [f'"{catalog}".main'])
    return other


def file_of(con: DuckDBPyConnection) -> Path:
    query = "select path from duckdb_databases() where database_name = current_database()"
    return Path(con.execute(query).fetchall()[0][0])


def _upgraded_copy(path: Path, folder: Path) -> Path:
    files = [file for file in (path, path.with_name(f"{path.name}.wal")) if file.exists()]
    stamps = [(stat.st_ino, stat.st_size, stat.st_mtime_ns) for stat in map(Path.stat, files)]
    upgraded = folder / _digest((stamps, definitions_digest())) / path.name
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    from filelock import FileLock  # slow to import, and only an older file needs it

    with FileLock(folder / "lock"):
        if not upgraded.exists():
            say(f"Reading {path.name}, of an older krafty, through a copy. A refresh upgrades it.")
            for outdated in folder.glob("*/"):
                shutil.rmtree(outdated)
            (draft := folder / "draft").mkdir()
            for file in files:
                shutil.copyfile(file, draft / file.name)
            with open_for_writing(draft / path.name):
                pass
            draft.rename(upgraded.parent)
    return upgraded


def _digest(value: object) -> str:
    return hashlib.sha256(repr(value).encode()).hexdigest()[:16]


def _hide_progress_bar(con: DuckDBPyConnection) -> None:
    # In Jupyter without ipywidgets the bar is off already, and DuckDB refuses to set it at all.
    if con.execute("select current_setting('enable_progress_bar')").fetchall() == [(True,)]:
        con.execute("set enable_progress_bar = false")
