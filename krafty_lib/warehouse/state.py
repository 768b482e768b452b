"""The folder beside a warehouse: whose turn it is to write, and how the last refreshes ended."""

import json
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal

from filelock import FileLock, Timeout

from krafty_lib.errors import KraftyError, explain
from krafty_lib.progress import say

# Several times the longest refresh, so that only a hung one makes the next give up.
LONGEST_WAIT_FOR_TURN_SECONDS = 3 * 3600

Outcome = Literal["started", "success", "failure"]
_KILLED = "The refresh was stopped before it finished."


@dataclass(frozen=True)
class Attempt:
    at: str
    message: str


class StateFolder:
    def __init__(self, db: Path) -> None:
        self.db = db.expanduser().resolve()
        self.path = self.db.with_name(f"{self.db.name}.state")
        self.draft = self.path / "draft"
        self.fits = self.path / "fits"
        self._lock = FileLock(self.path / "lock")

    @contextmanager
    def turn(self) -> Iterator[None]:
        """Be the only krafty that writes to this warehouse and its reports."""
        if self.db.is_dir():
            raise KraftyError(f"{self.db} is a folder; --db names the warehouse's file.")
        self.path.mkdir(parents=True, exist_ok=True)
        if self._is_taken():
            say(f"Another krafty is working on {self.db}; waiting for it ...")
        try:
            held = self._lock.acquire(timeout=LONGEST_WAIT_FOR_TURN_SECONDS)
        except Timeout:
            raise KraftyError(f"Another krafty has held {self.db} for hours; stop it.") from None
        with held:
            if killed := self._read("started"):
                self._write("failure", killed)
            yield

    @contextmanager
    def recorded_attempt(self) -> Iterator[None]:
        """Keep how the block ends for `krafty status`; the caller has the turn."""
        self.record("started", _KILLED)
        try:
            yield
        except BaseException as error:
            self.record("failure", explain(error))
            raise
        self.record("success", "")

    def record(self, outcome: Outcome, message: str) -> None:
        self._write(outcome, Attempt(f"{datetime.now(UTC):%Y-%m-%d %H:%M:%S} UTC", message))

    def running(self) -> Attempt | None:
        started = self._read("started")
        return started if started and self._is_taken() else None

    def last_success(self) -> Attempt | None:
        return self._read("success")

    def last_failure(self) -> Attempt | None:
        killed = None if self.running() else self._read("started")
        return killed or self._read("failure")

    def secret_urls(self) -> dict[str, str]:
        """Whole addresses, by the form in which the warehouse holds them."""
        path = self.path / "urls.json"
        return json.loads(path.read_bytes()) if path.exists() else {}

    def keep_secret_urls(self, urls: dict[str, str]) -> None:
        self._swap_in("urls.json", urls, mode=0o600)

    def _is_taken(self) -> bool:
        try:
            with self._lock.acquire(blocking=False):
                return False
        except Timeout:
            return True

    def _read(self, outcome: Outcome) -> Attempt | None:
        path = self.path / f"{outcome}.json"
        return Attempt(**json.loads(path.read_bytes())) if path.exists() else None

    def _write(self, outcome: Outcome, attempt: Attempt) -> None:
        # A full disk must not hide the error that is being recorded.
        with suppress(OSError):
            self._swap_in(f"{outcome}.json", asdict(attempt))
            if outcome != "started":
                (self.path / "started.json").unlink(missing_ok=True)

    def _swap_in(self, name: str, content: dict[str, str], mode: int = 0o666) -> None:
        self.path.mkdir(parents=True, exist_ok=True)
        unfinished = self.path / f"{name}.tmp"
        unfinished.touch(mode)
        unfinished.write_text(json.dumps(content))
        unfinished.replace(self.path / name)
