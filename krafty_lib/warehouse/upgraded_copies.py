"""Reading changes no file, so a warehouse of another release is read through a cached copy."""

import hashlib
import shutil
from pathlib import Path

from filelock import FileLock

from krafty_lib.cache import cache_folder
from krafty_lib.progress import say
from krafty_lib.warehouse.connection import log_of, open_for_writing
from krafty_lib.warehouse.sql_files import sql_digest


def upgraded_copy(db: Path) -> Path:
    """Made anew when the warehouse has changed. The caller keeps writers out."""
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
