"""Notices that wait in the state folder until every address of KRAFTY_NOTIFY has had them."""

import json
import os
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal
from uuid import uuid4

from krafty_lib.text.words import counted
from krafty_lib.warehouse.state.folder import StateFolder

Event = Literal["release", "failure"]


@dataclass
class Notice:
    event: Event
    body: str
    posted_at: str = field(default_factory=lambda: datetime.now(UTC).isoformat())
    reached: list[str] = field(default_factory=list)
    """Digests of the addresses that have it, since an address may be a secret."""


def addresses() -> list[str]:
    """They travel in the environment, since Prefect would publish a flow's parameters."""
    return os.environ.get("KRAFTY_NOTIFY", "").replace(";", " ").split()


class Outbox:
    def __init__(self, state: StateFolder) -> None:
        self.db, self.path = state.db, state.path / "outbox"
        self._state = state

    def post(self, event: Event, body: str) -> None:
        """Keep a notice for the end of the run, if there is anyone to tell."""
        if addresses():
            self.save(Notice(event, body))

    def waiting(self) -> list[Notice]:
        """Oldest first."""
        notices = []
        for path in sorted(self.path.glob("*.json")):
            with suppress(FileNotFoundError, ValueError):  # sent meanwhile, or cut by a power loss
                notices.append(Notice(**json.loads(path.read_bytes())))
        return notices

    def save(self, notice: Notice) -> None:
        # A full disk must not hide the error that is being told.
        with suppress(OSError):
            self.path.mkdir(parents=True, exist_ok=True)
            unnamed = self.path / f"{uuid4().hex}.tmp"
            unnamed.write_text(json.dumps(asdict(notice)))
            unnamed.replace(self._file_of(notice))

    def remove(self, notice: Notice) -> None:
        with suppress(FileNotFoundError, NotADirectoryError):  # it could never be saved
            self._file_of(notice).unlink()

    def problems(self) -> list[str]:
        """For the health check. A refresh that is running has yet to send its own."""
        running = self._state.running()
        overdue = [
            notice
            for notice in self.waiting()
            if not running or datetime.fromisoformat(notice.posted_at) < running.at
        ]
        if not overdue:
            return []
        return [
            f"{counted(len(overdue), 'notice')} could not be delivered, the first of "
            f"{overdue[0].posted_at[:10]}. The next refresh with --notify tries again; to give "
            f"up, delete {self.path}."
        ]

    def _file_of(self, notice: Notice) -> Path:
        return self.path / f"{datetime.fromisoformat(notice.posted_at):%Y%m%dT%H%M%S.%f}.json"
