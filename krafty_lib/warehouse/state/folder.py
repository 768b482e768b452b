"""The folder beside a warehouse: who may write, how the last refreshes ended, and the way back.

Whatever is under way has a record that it keeps locked. The system drops the lock of a process
that dies, so a record that nobody holds tells of a crash.
"""

import fcntl
import json
import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Literal
from uuid import uuid4

from krafty_lib.errors import KraftyError, explain
from krafty_lib.text.progress import say

# Several times the longest refresh, so that only a hung one makes the next give up.
LONGEST_WAIT_FOR_LOCK_SECONDS = 3 * 3600

Ending = Literal["success", "failure"]
Activity = Literal["started", "serving"]
_IF_ABANDONED: dict[Activity, str] = {
    "started": "The refresh was stopped before it finished.",
    "serving": "`krafty serve` was killed, so no refresh is scheduled.",
}
_UNRECORDED = "The cause could not be recorded. Was the disk full?"


@dataclass(frozen=True, order=True)
class Attempt:
    at: datetime
    message: str


class StateFolder:
    def __init__(self, db: Path) -> None:
        self.db = db.expanduser().resolve()
        self.path = self.db.with_name(f"{self.db.name}.state")
        self.draft = self.path / "draft"
        self.fits = self.path / "fits"

    @contextmanager
    def write_lock(self) -> Iterator[None]:
        """Be the only krafty that writes to this warehouse and its reports."""
        from filelock import FileLock, Timeout  # slow to import, and `status` needs no lock

        self._create()
        lock = FileLock(self.path / "lock")
        try:
            held = lock.acquire(blocking=False)
        except Timeout:
            say(f"Another krafty is working on {self.db}; waiting for it ...")
            try:
                held = lock.acquire(timeout=LONGEST_WAIT_FOR_LOCK_SECONDS)
            except Timeout:
                raise KraftyError(f"Another krafty has held {self.db} for hours.") from None
        with held:
            yield

    @contextmanager
    def recorded_attempt(self) -> Iterator[None]:
        """Keep how a refresh ends, for `krafty status`."""
        with self.under_way("started"):
            try:
                yield
            except BaseException as error:
                self.record("failure", explain(error))
                raise
            self.record("success")

    @contextmanager
    def under_way(self, activity: Activity, message: str = "") -> Iterator[None]:
        self._create()
        self.file_abandoned()
        path = self.path / f"{activity}-{uuid4().hex}.json"
        with ExitStack() as stack:
            # Locked before it gets its name, lest it be seen as abandoned.
            unnamed = path.with_suffix(".tmp")
            fcntl.flock(stack.enter_context(unnamed.open("wb")), fcntl.LOCK_EX)
            _write(unnamed, Attempt(datetime.now(UTC), message), path)
            stack.callback(path.unlink, missing_ok=True)
            yield

    def record(self, ending: Ending, message: str = "") -> None:
        # Trouble here must not hide the error that is being recorded.
        with suppress(OSError, KraftyError):
            self._create()
            self.file_abandoned()
            self._keep(ending, Attempt(datetime.now(UTC), message))

    def forget_failure(self) -> None:
        (self.path / "failure.json").unlink(missing_ok=True)

    def file_abandoned(self) -> list[Attempt]:
        """Record as failures the crashes that nobody has noticed yet, and return them."""
        crashes = self._abandoned()
        for path, crash in crashes.items():
            self._keep("failure", replace(crash, at=datetime.now(UTC)))
            path.unlink(missing_ok=True)
        return sorted(crashes.values())

    def running(self, activity: Activity = "started") -> Attempt | None:
        held = filter(_is_held, self.path.glob(f"{activity}*.json"))
        return min(filter(None, map(_read, held)), default=None)

    def last_success(self) -> Attempt | None:
        return _read(self.path / "success.json")

    def last_failure(self) -> Attempt | None:
        crashes = self._abandoned().values()
        return max(crashes) if crashes else _read(self.path / "failure.json")

    def is_failing(self) -> bool:
        """Whether nothing has succeeded since the last failure."""
        success, failure = self.last_success(), self.last_failure()
        return bool(self._abandoned() or (failure and (not success or success.at <= failure.at)))

    def backup_before(self, run_id: int) -> Path:
        """Where the warehouse is kept as it was before that run brought in a release."""
        return self.path / f"before-run-{run_id}.duckdb"

    def backups(self) -> list[Path]:
        return list(self.path.glob("before-run-*.duckdb"))

    def discard_backups(self, *, but: Path | None = None) -> None:
        for backup in set(self.backups()) - {but}:
            backup.unlink()

    def note_reports(self, folder: Path) -> None:
        # Relative, so that it stays true when both are moved together.
        self.write_note("reports", os.path.relpath(folder.resolve(), self.db.parent))

    def reports_folder(self) -> Path | None:
        """Where the last refresh was to draw reports, if they are still there."""
        noted = self.read_note("reports")
        folder = (self.db.parent / noted).resolve() if noted else None
        return folder if folder and folder.is_dir() else None

    def write_note(self, name: str, content: object) -> None:
        unnamed = self.path / f"{uuid4().hex}.tmp"
        unnamed.write_text(json.dumps(content))
        unnamed.replace(self.path / f"{name}.json")

    def read_note(self, name: str) -> Any:
        """None if there is none, or a power cut has damaged it."""
        try:
            return json.loads((self.path / f"{name}.json").read_bytes())
        except (FileNotFoundError, NotADirectoryError, ValueError):
            return None

    def _create(self) -> None:
        if self.db.is_dir():
            raise KraftyError(f"{self.db} is a folder; --db names the warehouse's file.")
        self.path.mkdir(parents=True, exist_ok=True)

    def _abandoned(self) -> dict[Path, Attempt]:
        return {
            path: replace(attempt, message=message)
            for activity, message in _IF_ABANDONED.items()
            for path in self.path.glob(f"{activity}*.json")
            if not _is_held(path) and (attempt := _read(path))
        }

    def _keep(self, ending: Ending, attempt: Attempt) -> None:
        unnamed = self.path / f"{uuid4().hex}.tmp"
        unnamed.touch()
        _write(unnamed, attempt, self.path / f"{ending}.json")


def _write(unnamed: Path, attempt: Attempt, path: Path) -> None:
    # A full disk still takes an empty file, whose name and date say what matters most.
    with suppress(OSError):
        unnamed.write_text(json.dumps({"at": attempt.at.isoformat(), "message": attempt.message}))
    unnamed.replace(path)


def _read(path: Path) -> Attempt | None:
    try:
        content, modified = path.read_bytes(), path.stat().st_mtime
    except (FileNotFoundError, NotADirectoryError):
        return None
    try:
        record = json.loads(content)
        # 0.1.0 wrote " UTC" in place of an offset.
        at = datetime.fromisoformat(record["at"].removesuffix(" UTC")).replace(tzinfo=UTC)
        return Attempt(at, record["message"])
    except (ValueError, LookupError, TypeError, AttributeError):
        return Attempt(datetime.fromtimestamp(modified, UTC), _UNRECORDED)


def _is_held(path: Path) -> bool:
    try:
        with path.open("rb") as file:
            fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
    except BlockingIOError:
        return True
    except FileNotFoundError:
        pass
    return False
