"""Downloads a file into the cache: whole, only when it has changed, and resuming after a break.

Each address has a folder there:

    part/<name>, part.json         a download under way, and the version that it is part of
    <checksum>/<name>, held.json   whole copies, and the version of the newest
    published.json                 the copy that each warehouse last published
"""

import hashlib
import json
import shutil
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass
from datetime import date
from email.utils import parsedate_to_datetime
from http import HTTPStatus
from pathlib import Path
from typing import Any

import filelock
from requests import Response

from krafty_lib.defaults import cache_folder
from krafty_lib.errors import KraftyError, RetryableError
from krafty_lib.fao.locations import checksum_of, file_name, without_login
from krafty_lib.fao.transport import Pace, get, raise_for_status
from krafty_lib.text.progress import progress, say

# FAO's file has 0.4 GB.
MAX_DOWNLOAD_BYTES = 20 * 10**9
# Zip, gzip, Parquet and old workbooks, whose readers notice a missing end.
_NOT_TEXT = (b"PK", b"\x1f\x8b", b"PAR1", b"\xd0\xcf")

Verify = Callable[[Path], None]
"""Raises a KraftyError if the file is damaged."""


@dataclass(frozen=True)
class Download:
    path: Path
    checksum: str
    published_on: date | None


@dataclass(frozen=True)
class FileVersion:
    """What a server says about the file behind an address. Any change means another file."""

    etag: str | None
    last_modified: str | None
    size: int | None

    @classmethod
    def of(cls, response: Response) -> "FileVersion":
        headers = response.headers
        is_part = response.status_code == HTTPStatus.PARTIAL_CONTENT
        size = headers.get("Content-Range" if is_part else "Content-Length", "").rpartition("/")[2]
        return cls(
            headers.get("ETag"), headers.get("Last-Modified"), int(size) if size.isdigit() else None
        )

    @property
    def validator(self) -> str | None:
        """For If-Range, which doesn't take a weak ETag."""
        return self.etag if self.etag and not self.etag.startswith("W/") else self.last_modified

    @property
    def modified_on(self) -> date | None:
        try:
            return parsedate_to_datetime(self.last_modified or "").date()
        except ValueError:
            return None


def download(url: str, verify: Verify, published_on: date | None = None) -> Download:
    """The file at `url`, once `verify` has accepted it. Earlier copies stay in the cache."""
    folder = cache_folder() / hashlib.sha256(without_login(url).encode()).hexdigest()[:16]
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with _locked(folder):
            return _Transfer(url, folder, verify, published_on).run()
    except OSError as error:
        raise KraftyError(f"{error}; KRAFTY_CACHE_DIR names the folder for downloads") from None


def mark_published(paths: Iterable[Path], db: Path) -> None:
    """Note that `db` now holds these files, and delete the copies that no warehouse holds.

    FAO keeps no older release, so until then the cache may have the only good one.
    """
    for copy in (path.parent for path in paths if path.parent.parent.parent == cache_folder()):
        folder = copy.parent
        # A cache that can't be tidied is no reason to fail what has been published.
        with suppress(OSError), _locked(folder):
            holders = _read(folder / "published.json") | {str(db.resolve()): copy.name}
            holders = {holder: name for holder, name in holders.items() if Path(holder).exists()}
            (folder / "published.json").write_text(json.dumps(holders))
            newest = _read(folder / "held.json").get("checksum", "")[:16]
            for other in filter(Path.is_dir, folder.iterdir()):
                if other.name not in ("part", newest, copy.name, *holders.values()):
                    shutil.rmtree(other)


class _Transfer:
    def __init__(self, url: str, folder: Path, verify: Verify, published_on: date | None) -> None:
        self._url, self._folder, self._verify = url, folder, verify
        self._published_on = published_on
        self._name = file_name(url)
        self._part = folder / "part" / self._name
        self._pace = Pace()

    def run(self) -> Download:
        """Resume after each break, for as long as that gets further."""
        while True:
            n_before = self._n_bytes_received()
            try:
                return self._attempt()
            except RetryableError as error:
                if self._n_bytes_received() <= n_before or self._pace.is_late:
                    raise
                say(f"  {error}; resuming")

    def _n_bytes_received(self) -> int:
        return self._part.stat().st_size if self._part.exists() else 0

    def _attempt(self) -> Download:
        held, held_version = self._held()
        start, part_version = self._n_bytes_received(), self._version_in("part.json")
        headers = {"If-None-Match": held_version.etag} if held_version and held_version.etag else {}
        if start and part_version and part_version.validator and part_version.size:
            headers |= {"Range": f"bytes={start}-", "If-Range": part_version.validator}

        with get(self._url, headers) as response:
            version, status = FileVersion.of(response), response.status_code
            if held and _is_unchanged(response, held_version):
                self._part.unlink(missing_ok=True)
                return held
            is_part = status == HTTPStatus.PARTIAL_CONTENT
            # A server may ignore If-Range, so its answer must name the same file too.
            span = response.headers.get("Content-Range", "")
            fits = version == part_version and span.startswith(f"bytes {start}-")
            is_refused = status == HTTPStatus.REQUESTED_RANGE_NOT_SATISFIABLE
            if start and (is_refused or (is_part and not fits)):
                self._part.unlink()
                return self._attempt()
            raise_for_status(response)
            self._receive(response, version, start if is_part else 0)

        # Without a length or chunks, the file ends where the connection does, be that early.
        is_unframed = version.size is None and "Transfer-Encoding" not in response.headers
        try:
            self._verify(self._part)
            if is_unframed and _ends_within_a_row(self._part):
                raise KraftyError("the server doesn't say how long it is, and it ends within a row")
        except KraftyError as error:
            self._part.unlink()
            if is_part or is_unframed:
                raise RetryableError(str(error)) from None
            raise
        return self._accept(version, held)

    def _receive(self, response: Response, version: FileVersion, start: int) -> None:
        if not start:
            self._part.parent.mkdir(exist_ok=True)
            self._part.write_bytes(b"")
            self._record("part.json", version)
        with (
            self._part.open("ab") as file,
            progress(f"Downloading {self._name}", version.size) as advance,
        ):
            advance(start)
            for piece in self._pace.read(response):
                if max(version.size or 0, file.tell()) > MAX_DOWNLOAD_BYTES:
                    self._part.unlink()
                    raise KraftyError(f"it is over the limit of {MAX_DOWNLOAD_BYTES:,} bytes")
                advance(file.write(piece))
        if version.size not in (None, self._n_bytes_received()):
            raise RetryableError("the connection broke")

    def _accept(self, version: FileVersion, held: Download | None) -> Download:
        checksum = checksum_of(self._part)
        # The path names the contents, so whoever was given it can never read another release.
        path = self._folder / checksum[:16] / self._name
        path.parent.mkdir(exist_ok=True)
        self._part.replace(path)
        day = held.published_on if held and held.checksum == checksum else self._published_on
        day = day or version.modified_on
        published_on = day.isoformat() if day else None
        self._record(
            "held.json", version, checksum=checksum, published_on=published_on, stamp=_stamp(path)
        )
        return Download(path, checksum, day)

    def _held(self) -> tuple[Download, FileVersion | None] | tuple[None, None]:
        """The newest whole copy, unless something has touched it since."""
        if notes := _read(self._folder / "held.json"):
            path = self._folder / notes["checksum"][:16] / self._name
            if path.exists() and _stamp(path) == notes["stamp"]:
                day = date.fromisoformat(notes["published_on"]) if notes["published_on"] else None
                return Download(path, notes["checksum"], day), self._version_in("held.json")
        return None, None

    def _version_in(self, record: str) -> FileVersion | None:
        notes = _read(self._folder / record)
        return FileVersion(**notes["version"]) if notes else None

    def _record(self, record: str, version: FileVersion, **notes: str | None) -> None:
        (self._folder / record).write_text(json.dumps({"version": asdict(version), **notes}))


@contextmanager
def _locked(folder: Path) -> Iterator[None]:
    lock = filelock.FileLock(folder / "lock")
    try:
        held = lock.acquire(blocking=False)
    except filelock.Timeout:
        say("Waiting for another krafty, which is downloading the same file ...")
        held = lock.acquire()
    with held:
        yield


def _is_unchanged(response: Response, held: FileVersion | None) -> bool:
    """A size alone doesn't show that."""
    offered = FileVersion.of(response)
    is_same = response.ok and offered == held and bool(offered.etag or offered.last_modified)
    return is_same or response.status_code == HTTPStatus.NOT_MODIFIED


def _ends_within_a_row(path: Path) -> bool:
    with path.open("rb") as file:
        if file.read(4).startswith(_NOT_TEXT):
            return False
        file.seek(max(0, path.stat().st_size - 2))
        # In UTF-16 a zero byte follows.
        return not file.read().rstrip(b"\0").endswith((b"\n", b"\r"))


def _read(record: Path) -> dict[str, Any]:
    try:
        return dict(json.loads(record.read_bytes()))
    except (FileNotFoundError, ValueError):  # A killed run may have written half of it.
        return {}


def _stamp(path: Path) -> str:
    return f"{path.stat().st_size} {path.stat().st_mtime_ns}"
