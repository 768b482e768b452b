"""The reports folder: which files in it are this warehouse's, and swapping them in whole.

Each report's first line is a comment that says what it shows and what it was drawn from. So the
folder needs no manifest that a kill could leave out of step, and a file without that line, or
under another name than the line gives, is somebody else's.
"""

import hashlib
import json
import os
import re
import uuid
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, fields
from pathlib import Path

from krafty_lib.errors import KraftyError
from krafty_lib.text.words import fold
from krafty_lib.warehouse.publishing.permissions import copy_permissions

_NOTICE = " Drawn by krafty, which will redraw it; keep edits in a copy. "
_COMMENTS = dict.fromkeys((".html", ".md", ".svg"), ("<!--", "-->")) | dict.fromkeys(
    (".js", ".css"), ("/*", "*/")
)
_LEFTOVER = re.compile(r"\.krafty-[0-9a-f]{32}\.tmp")
_IDENTITY = re.compile("[0-9a-f]{16}")
_MAX_STAMP_BYTES = 2**16


@dataclass(frozen=True)
class Stamp:
    """`years` are a change report's two years or periods. An item's page that `is_standalone`
    holds its own script and style sheet."""

    name: str
    warehouse: str
    digest: str
    item_code: int | None = None
    years: Sequence[int | str] = ()
    is_standalone: bool = True


class ReportFolder:
    """A folder holds one warehouse's reports. Another's go to a subfolder, named after it."""

    def __init__(self, path: Path, db: Path) -> None:
        self.n_written = 0
        self.warehouse = _identity(db, path)
        self.path = path
        stamps = _open(path)
        # Reports of 0.1.0 know their warehouse by its file name alone, which is the weaker claim.
        names, claims = {self.warehouse, db.name}, {stamp.warehouse for stamp in stamps}
        owners = set(filter(_IDENTITY.fullmatch, claims)) or claims
        if owners and not owners & names:
            self.path = path / f"{'-'.join(fold(db.stem).split())}-{self.warehouse[:8]}"
            stamps = _open(self.path)
        self.stamps = {stamp.name: stamp for stamp in stamps if stamp.warehouse in names}

    def is_current(self, name: str, digest: str) -> bool:
        return name in self.stamps and self.stamps[name].digest == digest

    def check_free(self, names: Iterable[str]) -> None:
        for name in names:
            if name not in self.stamps and os.path.lexists(self.path / name):
                whose = "for this warehouse" if _read_stamp(self.path / name) else "by krafty"
                raise KraftyError(
                    f"{self.path / name} was not written {whose}, so it won't be replaced. "
                    "Move it, or choose another folder with --reports."
                )

    def write(self, stamp: Stamp, text: str) -> None:
        self.check_free([stamp.name])
        target, model = self.path / stamp.name, self._model_for(stamp)
        opening, closing = _COMMENTS[target.suffix]
        draft = self.path / f".krafty-{uuid.uuid4().hex}.tmp"
        try:
            draft.touch(0o600 if model else 0o666)
            with draft.open("wb") as file:
                file.write(f"{opening}{_NOTICE}{json.dumps(asdict(stamp))} {closing}\n".encode())
                file.write(text.encode())
                file.flush()
                os.fsync(file.fileno())
            if model:
                copy_permissions(model, draft)
            draft.replace(target)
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

    def _model_for(self, stamp: Stamp) -> Path | None:
        """The file whose permissions this one takes: its last version, or else the most private
        of its item's reports, or else the index."""
        kin = [name for name, other in self.stamps.items() if other.item_code == stamp.item_code]
        for names in ([stamp.name], kin if stamp.item_code else [], ["index.html"]):
            paths = [self.path / name for name in names if name in self.stamps]
            if paths := [path for path in paths if path.exists()]:
                return min(paths, key=lambda path: (path.stat().st_mode & 0o077).bit_count())
        return None


def _identity(db: Path, folder: Path) -> str:
    """A digest of the way from the folder to the warehouse.

    It differs for any other warehouse, even a copy, and stays when both are moved together.
    """
    there, here = db.resolve().parts, folder.resolve().parts
    n_shared = sum(there[: n + 1] == here[: n + 1] for n in range(len(here)))
    way = [".."] * (len(here) - n_shared) + list(there[n_shared:])
    return hashlib.sha256(os.fsencode("/".join(way))).hexdigest()[:16]


def _open(folder: Path) -> list[Stamp]:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        return [stamp for stamp in map(_read_stamp, sorted(folder.iterdir())) if stamp]
    except OSError as error:
        raise KraftyError(f"Can't use {folder} as the reports folder: {error.strerror}.") from error


def _read_stamp(path: Path) -> Stamp | None:
    if path.suffix not in _COMMENTS or path.is_symlink() or not path.is_file():
        return None
    opening = _COMMENTS[path.suffix][0] + _NOTICE
    try:
        with path.open("rb") as file:
            line = file.readline(_MAX_STAMP_BYTES).decode()
        if not line.startswith(opening):
            return None
        found, _ = json.JSONDecoder().raw_decode(line, len(opening))
        stamp = Stamp(**{f.name: found[f.name] for f in fields(Stamp) if f.name in found})
    except (OSError, ValueError, TypeError):
        return None
    return stamp if stamp.name == path.name else None
