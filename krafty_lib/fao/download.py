"""Downloads a file into the cache: whole, only when it has changed, and resuming after a break."""

import hashlib
import json
import re
import shutil
from collections.abc import Callable
from dataclasses import asdict, dataclass
from datetime import date
from http import HTTPStatus
from pathlib import Path
from time import sleep
from urllib.parse import unquote

import filelock
import httpx

from krafty_lib.cache import cache_folder
from krafty_lib.errors import KraftyError
from krafty_lib.fao.locations import checksum_of, identity, without_secrets
from krafty_lib.fao.transport import (
    DownloadError,
    Pace,
    PassingError,
    Version,
    marks_its_end,
    raise_for_status,
    request,
)
from krafty_lib.progress import progress, say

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


def download(url: str, verify: Verify, published_on: date | None = None) -> Download:
    """The file at `url`. A new one replaces the cached one only once `verify` has accepted it."""
    folder = cache_folder() / hashlib.sha256(identity(url).encode()).hexdigest()[:16]
    try:
        folder.mkdir(parents=True, exist_ok=True)
        lock = filelock.FileLock(folder / "lock")
        try:
            lock.acquire(blocking=False)
        except filelock.Timeout:
            say("Waiting for another krafty, which is downloading the same file ...")
            lock.acquire()
        try:
            return _Transfer(url, folder, verify, published_on).run()
        finally:
            lock.release()
    except OSError as error:
        raise KraftyError(
            f"Can't write to the download folder {folder.parent} ({error.strerror}). "
            "KRAFTY_CACHE_DIR names another."
        ) from error


def file_name(url: str) -> str:
    """The last part of an address, made safe as the name of a file."""
    name = unquote(without_secrets(url).rpartition("/")[2])
    return re.sub(r"[^\w()., -]", "_", name).strip(". ")[-120:] or "download"


class _Transfer:
    """In its folder, part.json describes part/<name>, and held.json <checksum>/<name>."""

    def __init__(self, url: str, folder: Path, verify: Verify, published_on: date | None) -> None:
        self._url, self._folder, self._verify = url, folder, verify
        self._published_on = published_on
        self._name = file_name(url)
        self._part = folder / "part" / self._name
        self._pace = Pace()

    def run(self) -> Download:
        """Go on while that gets further, or once when the server says when to come back."""
        furthest, has_waited = self._n_bytes_held(), False
        while True:
            try:
                return self._attempt()
            except PassingError as error:
                if self._n_bytes_held() > furthest and not self._pace.is_late:
                    furthest = self._n_bytes_held()
                    say(f"  {error}; resuming")
                elif error.retry_after and not has_waited:
                    say(f"  {error}; waiting {error.retry_after:g} s, as it asks")
                    sleep(error.retry_after)
                    has_waited, self._pace = True, Pace()
                else:
                    raise

    def _n_bytes_held(self) -> int:
        return self._part.stat().st_size if self._part.exists() else 0

    def _attempt(self) -> Download:
        held, held_version = self._held()
        if held:
            with request("HEAD", self._url) as response:
                if _offers(response, held_version):
                    return self._keep_only(held)

        part_version, start, resume = self._record("part.json")[0], self._n_bytes_held(), {}
        if start and part_version and part_version.validator and part_version.size:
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
        is_unmarked = not marks_its_end(response)
        self._check(may_be_cut=is_part or is_unmarked)
        if is_unmarked:
            self._confirm_end(held)
        return self._accept(version)

    def _receive(self, response: httpx.Response, version: Version, start: int) -> None:
        if not start:
            self._part.parent.mkdir(exist_ok=True)
            self._part.write_bytes(b"")
            self._write_record("part.json", version)
        with (
            self._part.open("ab") as file,
            progress(f"Downloading {self._name}", version.size) as advance,
        ):
            advance(start)
            for piece in self._pace.pieces(response):
                if max(version.size or 0, file.tell()) > MAX_DOWNLOAD_BYTES:
                    self._part.unlink()
                    raise DownloadError(f"it is over the limit of {MAX_DOWNLOAD_BYTES:,} bytes")
                advance(file.write(piece))
        if version.size not in (None, self._n_bytes_held()):
            raise PassingError("the connection broke")

    def _check(self, *, may_be_cut: bool) -> None:
        try:
            self._verify(self._part)
        except (KraftyError, PassingError) as error:
            self._part.unlink()
            may_pass = may_be_cut or isinstance(error, PassingError)
            raise (PassingError if may_pass else DownloadError)(str(error).rstrip(".")) from None

    def _confirm_end(self, held: Download | None) -> None:
        """Text has no end mark of its own, so where the server gives none, all else must fit."""
        with self._part.open("rb") as file:
            if file.read(4).startswith(_NOT_TEXT):
                return
            file.seek(max(0, self._n_bytes_held() - 2))
            # In UTF-16 a zero byte follows.
            ends_a_row = file.read().rstrip(b"\0").endswith((b"\n", b"\r"))
        if not ends_a_row:
            doubt = "it ends within a row"
        elif held and self._n_bytes_held() < held.path.stat().st_size:
            doubt = "it is shorter than last time"
        elif self._checksum_of_another_copy() != checksum_of(self._part):
            doubt = "two downloads of it differ"
        else:
            return
        self._part.unlink()
        raise PassingError(f"the server doesn't say how long the file is, and {doubt}")

    def _checksum_of_another_copy(self) -> str:
        digest, n_bytes_left = hashlib.sha256(), self._n_bytes_held()
        with request("GET", self._url) as response:
            raise_for_status(response)
            for piece in Pace().pieces(response):
                digest.update(piece)
                if (n_bytes_left := n_bytes_left - len(piece)) < 0:
                    break
        return digest.hexdigest()

    def _accept(self, version: Version) -> Download:
        checksum = checksum_of(self._part)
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


def _offers(response: httpx.Response, version: Version | None) -> bool:
    """A size alone doesn't show that a file is unchanged."""
    offered = Version.of(response)
    return (
        response.is_success and offered == version and bool(offered.etag or offered.last_modified)
    )


def _stamp(path: Path) -> str:
    return f"{path.stat().st_size} {path.stat().st_mtime_ns}"
