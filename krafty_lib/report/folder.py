"""The reports folder: which files in it are ours, and swapping them in whole.

Each report's first line is a comment that says what it shows and what it was drawn from. So the
folder needs no manifest that a kill could leave out of step, and a file without that line, or
under another name than the line gives, is somebody else's.
"""

import json
import os
import re
import uuid
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

from krafty_lib.errors import KraftyError

_OPENING, _CLOSING = "<!-- Drawn by krafty, which will redraw it; keep edits in a copy. ", " -->\n"
_LEFTOVER = re.compile(r"\.krafty-[0-9a-f]{32}\.tmp")
_MAX_STAMP_BYTES = 2**16


@dataclass(frozen=True)
class Stamp:
    name: str
    warehouse: str
    digest: str
    item_code: int | None = None
    years: Sequence[int] = ()
    headline: str = ""
    findings: Sequence[str] = ()


class ReportFolder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.n_written = 0
        try:
            path.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise KraftyError(
                f"Can't use {path} as the reports folder: {error.strerror}."
            ) from error
        self.stamps = {stamp.name: stamp for stamp in map(_read_stamp, path.iterdir()) if stamp}

    def is_current(self, name: str, digest: str) -> bool:
        return name in self.stamps and self.stamps[name].digest == digest

    def check_free(self, names: Iterable[str]) -> None:
        for name in names:
            if name not in self.stamps and os.path.lexists(self.path / name):
                raise KraftyError(
                    f"{self.path / name} was not written by krafty, so it won't be replaced. "
                    "Move it, or choose another folder with --reports."
                )

    def write(self, stamp: Stamp, text: str) -> None:
        self.check_free([stamp.name])
        # Without angle brackets, no name can end the comment.
        fields = json.dumps(
            {key: value for key, value in asdict(stamp).items() if value not in ((), "")}
        )
        fields = fields.replace("<", r"\u003c").replace(">", r"\u003e")
        draft = self.path / f".krafty-{uuid.uuid4().hex}.tmp"
        try:
            with draft.open("wb") as file:
                file.write(f"{_OPENING}{fields}{_CLOSING}{text}".encode())
                file.flush()
                os.fsync(file.fileno())
            draft.replace(self.path / stamp.name)
        finally:
            draft.unlink(missing_ok=True)
        self.stamps[stamp.name] = stamp
        self.n_written += 1

    def remove(self, name: str) -> None:
        (self.path / self.stamps.pop(name).name).unlink(missing_ok=True)

    def clear_leftovers(self) -> None:
        """Remove the drafts of a run that was killed."""
        for path in self.path.iterdir():
            if _LEFTOVER.fullmatch(path.name):
                path.unlink(missing_ok=True)


def _read_stamp(path: Path) -> Stamp | None:
    if path.suffix not in {".html", ".md"} or path.is_symlink() or not path.is_file():
        return None
    try:
        with path.open("rb") as file:
            line = file.readline(_MAX_STAMP_BYTES).decode()
        if not line.startswith(_OPENING):
            return None
        fields, _ = json.JSONDecoder().raw_decode(line, len(_OPENING))
        stamp = Stamp(**fields)
    except (OSError, ValueError, TypeError):
        return None
    return stamp if stamp.name == path.name else None
