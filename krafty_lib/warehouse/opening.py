"""Opens a warehouse of any release.

No connection outlives its `with`, or it would miss the next swap. Every command comes through
here, so what only an upgrade needs is imported then.
"""

import hashlib
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from duckdb import DuckDBPyConnection

from krafty_lib.defaults import cache_folder
from krafty_lib.errors import KraftyError
from krafty_lib.text.progress import say
from krafty_lib.warehouse.database.connection import attach, connect, log_of
from krafty_lib.warehouse.database.format import stored_format
from krafty_lib.warehouse.database.sql_files import sql_digest


@contextmanager
def open_for_writing(path: Path) -> Iterator[DuckDBPyConnection]:
    """Create or open a file that nobody else uses, with the schema up to date."""
    with connect(path) as con:
        stored = stored_format(con)
        # A name that was given up to the user may be free again.
        if not stored or not stored.is_current or stored.has_given_way:
            from krafty_lib.warehouse.upgrading.schema import apply_schema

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
        upgraded = _upgraded_copy(path.resolve())
    with open_for_reading(upgraded) as con:
        yield con


def _upgraded_copy(db: Path) -> Path:
    """Made anew when the warehouse has changed. The caller keeps writers out."""
    from filelock import FileLock

    files = [file for file in (db, log_of(db)) if file.exists()]
    stamps = [(stat.st_ino, stat.st_size, stat.st_mtime_ns) for stat in map(Path.stat, files)]
    folder = _folder_for(db)
    upgraded = folder / _digest((stamps, sql_digest())) / db.name
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    with FileLock(folder / "lock"):
        if not upgraded.exists():
            say(f"Reading {db.name}, of an older krafty, through a copy. A refresh upgrades it.")
            for outdated in folder.glob("*/"):
                shutil.rmtree(outdated)
            (draft := folder / "draft").mkdir()
            for file in files:
                shutil.copyfile(file, draft / file.name)
            with open_for_writing(draft / db.name):
                pass
            draft.rename(upgraded.parent)
    return upgraded


def discard_upgraded_copy(db: Path) -> None:
    shutil.rmtree(_folder_for(db), ignore_errors=True)


def _folder_for(db: Path) -> Path:
    return cache_folder() / "upgraded" / _digest(db)


def _digest(value: object) -> str:
    return hashlib.sha256(repr(value).encode()).hexdigest()[:16]
