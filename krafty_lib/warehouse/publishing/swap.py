"""Changes a warehouse by writing a copy and renaming it into place."""

import os
import shutil
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from duckdb import DuckDBPyConnection

from krafty_lib.errors import KraftyError
from krafty_lib.text.progress import say
from krafty_lib.warehouse.database.connection import WarehouseBusyError, attach, log_of
from krafty_lib.warehouse.database.format import stored_format
from krafty_lib.warehouse.opening import discard_upgraded_copy, open_for_writing
from krafty_lib.warehouse.publishing.permissions import copy_permissions
from krafty_lib.warehouse.state.folder import StateFolder

_POLL_SECONDS = 0.25


class Edit:
    """`con` reads the published file until `begin`, and writes to a private copy after it."""

    con: DuckDBPyConnection

    def __init__(self, state: StateFolder, stack: ExitStack, wait: float) -> None:
        self.state, self._db, self._stack = state, state.db, stack
        self._backup: Path | None = None
        self._draft = state.draft / "draft.duckdb"
        self._published = stack.enter_context(hold(self._db, wait)) if self._db.exists() else None
        stored = stored_format(self._published) if self._published else None
        self.has_begun = False
        self.is_upgrade = not (stored and stored.is_current)
        if self._published and stored and stored.is_current:
            self.con = self._published
            stored.prefer_own_names(self.con)
        else:
            self.begin()

    def begin(self) -> DuckDBPyConnection:
        if not self.has_begun:
            self.has_begun = True
            self._draft.parent.mkdir(mode=0o700)
            # A bare `duckdb.connect()` leaves an empty file, in a format that is too new to keep.
            if self._published and not _is_empty(self._published):
                self._copy_published(self._draft)
            self.con = self._stack.enter_context(open_for_writing(self._draft))
        return self.con

    def keep_published(self, run_id: int) -> None:
        """Have `publish` keep the file that it replaces, for `krafty rollback`."""
        self._backup = self.state.backup_before(run_id)

    def publish(self) -> None:
        self.con.execute("checkpoint")
        self.con.close()
        if log_of(self._draft).exists():
            raise KraftyError(f"The new {self._db} could not be written in full. Is the disk full?")
        if self._published:
            copy_permissions(self._db, self._draft)
        elif self._db.exists():
            raise KraftyError(f"Another program created {self._db} meanwhile. Run this again.")
        if log_of(self._db).exists():
            raise KraftyError(
                f"{log_of(self._db)} holds writes to a database that is gone. Put that database "
                "back, or move this file away."
            )
        _flush(self._draft)
        if self._backup:
            self._back_up(self._backup)
        self._draft.replace(self._db)
        _flush(self._db.parent)
        discard_upgraded_copy(self._db)
        if self._backup:
            self.state.discard_backups(but=self._backup)

    def _back_up(self, backup: Path) -> None:
        backup.unlink(missing_ok=True)
        try:
            backup.hardlink_to(self._db)
        except OSError:  # not every file system has links
            self._copy_published(copy := self._draft.with_name("backup.duckdb"))
            copy_permissions(self._db, copy)
            copy.replace(backup)

    def _copy_published(self, target: Path) -> None:
        # Closing any descriptor of the file drops this process's lock on it, so this one stays
        # open until after the rename.
        published = self._stack.enter_context(self._db.open("rb"))
        with target.open("wb") as copy:
            shutil.copyfileobj(published, copy, 1 << 22)


@contextmanager
def editing(state: StateFolder, wait: float) -> Iterator[Edit]:
    """Keep other writers out; whatever isn't published is discarded. Needs the write lock."""
    shutil.rmtree(state.draft, ignore_errors=True)
    with ExitStack() as stack:
        stack.callback(shutil.rmtree, state.draft, ignore_errors=True)
        yield Edit(state, stack, wait)


def hold(db: Path, wait: float) -> DuckDBPyConnection:
    """A read-only connection: its shared lock admits readers and refuses writers."""
    deadline, has_told = time.monotonic() + wait, False
    while True:
        try:
            if log_of(db).exists():
                # Opening for writing folds in what a crashed writer had committed.
                with attach(db, read_only=False) as con:
                    con.execute("checkpoint")
            return attach(db, read_only=True)
        except WarehouseBusyError:
            if time.monotonic() >= deadline:
                raise
        if not has_told:
            say(f"{db} is open for writing elsewhere; waiting up to {wait:g} s ...")
            has_told = True
        time.sleep(_POLL_SECONDS)


def _is_empty(con: DuckDBPyConnection) -> bool:
    return con.execute(
        "select used_blocks from pragma_database_size() where database_name = current_database()"
    ).fetchall() == [(0,)]


def _flush(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
