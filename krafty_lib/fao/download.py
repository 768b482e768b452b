"""Downloads a file into the cache: with retries, resuming, and only when it has changed."""

import hashlib
import json
import os
import re
import shutil
from collections.abc import Callable
from dataclasses import asdict, dataclass
from datetime import date
from functools import partial
from http import HTTPStatus
from pathlib import Path
from urllib.parse import unquote, urlsplit

import filelock
import platformdirs
import requests

from krafty_lib.errors import KraftyError
from krafty_lib.fao.transport import (
    DownloadError,
    PassingError,
    Version,
    raise_for_status,
    request,
    retrying,
)
from krafty_lib.progress import progress, say

# FAO's file has 0.4 GB.
MAX_DOWNLOAD_BYTES = 20 * 10**9


@dataclass(frozen=True)
class Download:
    path: Path
    checksum: str
    published_on: date | None


def download(
    url: str, verify: Callable[[Path], None], published_on: date | None = None
) -> Download:
    """The file at `url`. A new one replaces the cached one only once `verify` has accepted it."""
    root = os.environ.get("KRAFTY_CACHE_DIR") or platformdirs.user_cache_dir("krafty")
    folder = Path(root).expanduser().absolute() / hashlib.sha256(url.encode()).hexdigest()[:16]
    try:
        folder.mkdir(parents=True, exist_ok=True)
        lock = filelock.FileLock(folder / "lock")
        try:
            lock.acquire(blocking=False)
        except filelock.Timeout:
            say("Waiting for another krafty, which is downloading the same file ...")
            lock.acquire()
        try:
            transfer = _Transfer(url, folder, verify, published_on)
            return retrying(transfer.attempt, transfer.n_bytes_held)
        finally:
            lock.release()
    except OSError as error:
        raise KraftyError(
            f"Can't write to the download folder {root} ({error.strerror}). "
            "KRAFTY_CACHE_DIR names another."
        ) from error


def file_name(url: str) -> str:
    """The last part of an address, made safe as the name of a file."""
    name = unquote(urlsplit(url).path.rpartition("/")[2])
    return re.sub(r"[^\w()., -]", "_", name).strip(". ")[-120:] or "download"


class _Transfer:
    """In its folder, part.json describes part/<name>, and held.json <checksum>/<name>."""

    def __init__(
        self, url: str, folder: Path, verify: Callable[[Path], None], published_on: date | None
    ) -> None:
        self._url, self._folder, self._verify = url, folder, verify
        self._published_on = published_on
        self._name = file_name(url)
        self._part = folder / "part" / self._name

    def n_bytes_held(self) -> int:
        return self._part.stat().st_size if self._part.exists() else 0

    def attempt(self) -> Download:
        held, held_version = self._held()
        if held:
            with request("HEAD", self._url) as response:
                if _offers(response, held_version):
                    return self._keep_only(held)

        part_version, start, resume = self._record("part.json")[0], self.n_bytes_held(), {}
        if start and part_version and part_version.validator:
            resume = {"Range": f"bytes={start}-", "If-Range": part_version.validator}
        with request("GET", self._url, resume) as response:
            if held and _offers(response, held_version):  # Some servers refuse HEAD.
                return self._keep_only(held)
            version, status = Version.of(response), response.status_code
            is_part = status == HTTPStatus.PARTIAL_CONTENT
            # A server may ignore If-Range, so its answer must name the same file too.
            span = response.headers.get("Content-Range", "")
            fits = version == part_version and span.startswith(f"bytes {start}-")
            if (is_part and not fits) or status == HTTPStatus.REQUESTED_RANGE_NOT_SATISFIABLE:
                self._part.unlink(missing_ok=True)
                raise PassingError("the download can't be resumed")
            raise_for_status(response)
            self._receive(response, version, start if is_part else 0)
        return self._accept(version, was_resumed=is_part)

    def _receive(self, response: requests.Response, version: Version, start: int) -> None:
        if not start:
            self._part.parent.mkdir(exist_ok=True)
            self._part.write_bytes(b"")
            self._write_record("part.json", version)
        with (
            self._part.open("ab") as file,
            progress(f"Downloading {self._name}", version.size) as advance,
        ):
            advance(start)
            # Unlike iter_content, this keeps the bytes that came just before a break.
            for piece in iter(partial(response.raw.read1, 2**20, decode_content=False), b""):
                if max(version.size or 0, file.tell()) > MAX_DOWNLOAD_BYTES:
                    self._part.unlink()
                    raise DownloadError(f"it is over the limit of {MAX_DOWNLOAD_BYTES:,} bytes")
                advance(file.write(piece))
        if version.size not in (None, self.n_bytes_held()):
            raise PassingError("the connection broke")

    def _accept(self, version: Version, *, was_resumed: bool) -> Download:
        try:
            with self._part.open("rb") as file:
                if re.match(rb"\W*<(!doctype|html|head|body|\?xml)", file.read(200), re.IGNORECASE):
                    raise KraftyError("the server sent a web page in place of the file")
            self._verify(self._part)
        except KraftyError as error:
            self._part.unlink()
            may_pass = was_resumed or version.size is None
            raise (PassingError if may_pass else DownloadError)(str(error).rstrip(".")) from error

        with self._part.open("rb") as file:
            checksum = hashlib.file_digest(file, "sha256").hexdigest()
        held = self._held()[0]
        if not held or held.checksum != checksum:
            # The path names the contents, so whoever was given it can never read another release.
            path = self._folder / checksum[:16] / self._name
            path.parent.mkdir(exist_ok=True)
            self._part.replace(path)
            held = Download(path, checksum, self._published_on or version.modified_on)
        self._write_record(
            "held.json",
            version,
            checksum=checksum,
            published_on=held.published_on.isoformat() if held.published_on else None,
            stamp=_stamp(held.path),
        )
        return self._keep_only(held)

    def _held(self) -> tuple[Download | None, Version | None]:
        version, notes = self._record("held.json")
        if not version:
            return None, None
        path = self._folder / notes["checksum"][:16] / self._name
        if not path.exists() or _stamp(path) != notes["stamp"]:
            return None, None
        published_on = date.fromisoformat(notes["published_on"]) if notes["published_on"] else None
        return Download(path, notes["checksum"], published_on), version

    def _keep_only(self, held: Download) -> Download:
        (self._folder / "part.json").unlink(missing_ok=True)
        for entry in self._folder.iterdir():
            if entry.is_dir() and entry != held.path.parent:
                shutil.rmtree(entry, ignore_errors=True)
        return held

    def _record(self, name: str) -> tuple[Version | None, dict[str, str]]:
        try:
            notes = json.loads((self._folder / name).read_bytes())
        except (FileNotFoundError, ValueError):  # A killed run may have written half of it.
            return None, {}
        return Version(**notes.pop("version")), notes

    def _write_record(self, name: str, version: Version, **notes: str | None) -> None:
        (self._folder / name).write_text(json.dumps({"version": asdict(version), **notes}))


def _offers(response: requests.Response, version: Version | None) -> bool:
    """A size alone doesn't show that a file is unchanged."""
    offered = Version.of(response)
    return response.ok and offered == version and bool(offered.etag or offered.last_modified)


def _stamp(path: Path) -> str:
    return f"{path.stat().st_size} {path.stat().st_mtime_ns}"
