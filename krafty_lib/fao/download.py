"""Downloads a file into the cache: with retries, resuming, and only when it has changed."""

import hashlib
import json
import os
import re
import shutil
from collections.abc import Callable
from dataclasses import asdict, dataclass
from datetime import date
from email.utils import parsedate_to_datetime
from functools import partial
from http import HTTPStatus
from importlib.metadata import version
from pathlib import Path
from time import sleep
from typing import TypeVar
from urllib.parse import unquote, urlsplit

import filelock
import platformdirs
import requests
import urllib3

from krafty_lib.errors import KraftyError
from krafty_lib.progress import progress, say

# Of silence, while connecting or between bytes.
TIMEOUT_SECONDS = 20.0
# The waits between attempts. One that gets further than any before starts the list anew.
BACKOFF_SECONDS: tuple[float, ...] = (1, 2, 4, 8)
MAX_RETRY_AFTER_SECONDS = 60
# FAO's file has 0.4 GB.
MAX_DOWNLOAD_BYTES = 20 * 10**9

_PASSING_STATUSES = (HTTPStatus.REQUEST_TIMEOUT, HTTPStatus.TOO_MANY_REQUESTS)

T = TypeVar("T")


class DownloadError(Exception):
    """Says what went wrong; the caller adds the address and what to do."""


class _PassingError(DownloadError):
    def __init__(self, cause: str, retry_after: float = 0) -> None:
        super().__init__(cause)
        self.retry_after = retry_after


@dataclass(frozen=True)
class Download:
    path: Path
    checksum: str
    published_on: date | None


@dataclass(frozen=True)
class _Version:
    """What a server says about the file behind an address. Any change means another file."""

    etag: str | None
    last_modified: str | None
    size: int | None

    @classmethod
    def of(cls, response: requests.Response) -> "_Version":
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


def get_json(url: str) -> object:
    """A small document that can be done without, so it gets one retry only."""

    def attempt() -> object:
        with _request("GET", url) as response:
            _raise_for_status(response)
            try:
                return json.loads(response.content)
            except ValueError:
                raise DownloadError("the answer is not JSON") from None

    return _retrying(attempt, BACKOFF_SECONDS[:1], lambda: 0)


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
            return _retrying(transfer.attempt, BACKOFF_SECONDS, transfer.n_bytes_held)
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
    """A folder holds `part` with its `part.json`, and `<checksum>/<name>` with `held.json`."""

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
        if held and held_version and (held_version.etag or held_version.last_modified):
            with _request("HEAD", self._url) as response:
                # Some servers refuse HEAD alone; the GET below reports any real failure.
                if response.ok and _Version.of(response) == held_version:
                    self._clear(keep=held)
                    return held

        part_version = self._record("part.json")[0]
        start = self.n_bytes_held() if part_version and part_version.validator else 0
        resume = {"Range": f"bytes={start}-", "If-Range": part_version and part_version.validator}
        with _request("GET", self._url, resume if start else {}) as response:
            version = _Version.of(response)
            is_part = response.status_code == HTTPStatus.PARTIAL_CONTENT
            # A server may ignore If-Range, so its answer must name the same file too.
            fits = version == part_version and response.headers.get("Content-Range", "").startswith(
                f"bytes {start}-"
            )
            if (is_part and not fits) or (start and response.status_code == 416):
                self._part.unlink(missing_ok=True)
                raise _PassingError("the file changed during the download")
            _raise_for_status(response)
            self._receive(response, version, start if is_part else 0)
        return self._keep(version, was_resumed=is_part)

    def _receive(self, response: requests.Response, version: _Version, start: int) -> None:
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
            raise _PassingError("the connection broke")

    def _keep(self, version: _Version, *, was_resumed: bool) -> Download:
        try:
            with self._part.open("rb") as file:
                if re.match(rb"\W*<(!doctype|html|head|body|\?xml)", file.read(200), re.IGNORECASE):
                    raise KraftyError("the server sent a web page in place of the file")
            self._verify(self._part)
        except KraftyError as error:
            self._part.unlink()
            may_pass = was_resumed or version.size is None
            raise (_PassingError if may_pass else DownloadError)(str(error).rstrip(".")) from error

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
            published_on=held.published_on and held.published_on.isoformat(),
            stamp=_stamp(held.path),
        )
        self._clear(keep=held)
        return held

    def _held(self) -> tuple[Download | None, _Version | None]:
        version, notes = self._record("held.json")
        if not version:
            return None, None
        path = self._folder / notes["checksum"][:16] / self._name
        if not path.exists() or _stamp(path) != notes["stamp"]:
            return None, None
        published_on = date.fromisoformat(notes["published_on"]) if notes["published_on"] else None
        return Download(path, notes["checksum"], published_on), version

    def _clear(self, keep: Download) -> None:
        (self._folder / "part.json").unlink(missing_ok=True)
        for entry in self._folder.iterdir():
            if entry.is_dir() and entry != keep.path.parent:
                shutil.rmtree(entry, ignore_errors=True)

    def _record(self, name: str) -> tuple[_Version | None, dict[str, str]]:
        try:
            notes = json.loads((self._folder / name).read_bytes())
        except (FileNotFoundError, ValueError):  # A killed run may have written half of it.
            return None, {}
        return _Version(**notes.pop("version")), notes

    def _write_record(self, name: str, version: _Version, **notes: str | None) -> None:
        (self._folder / name).write_text(json.dumps({"version": asdict(version), **notes}))


def _stamp(path: Path) -> str:
    return f"{path.stat().st_size} {path.stat().st_mtime_ns}"


def _request(
    method: str, url: str, headers: dict[str, str | None] | None = None
) -> requests.Response:
    always = {"User-Agent": f"krafty/{version('krafty')}", "Accept-Encoding": "identity"}
    return requests.request(
        method, url, headers=always | (headers or {}), timeout=TIMEOUT_SECONDS, stream=True
    )


def _raise_for_status(response: requests.Response) -> None:
    if response.ok:
        return
    cause = f"the server answered {response.status_code} {response.reason}"
    if response.status_code in _PASSING_STATUSES or response.status_code >= 500:
        asked = response.headers.get("Retry-After", "")
        raise _PassingError(
            cause, min(int(asked), MAX_RETRY_AFTER_SECONDS) if asked.isdigit() else 0
        )
    if response.status_code == HTTPStatus.FORBIDDEN:
        cause += ", which can also mean that the file isn't there"
    raise DownloadError(cause)


def _retrying(attempt: Callable[[], T], waits: tuple[float, ...], reach: Callable[[], int]) -> T:
    furthest, remaining = reach(), list(waits)
    while True:
        try:
            return attempt()
        except _PassingError as error:
            failure = error
        except (requests.RequestException, urllib3.exceptions.HTTPError) as error:
            failure = _explained(error)
        if reach() > furthest:
            furthest, remaining = reach(), list(waits)
        if not remaining:
            raise DownloadError(str(failure))
        wait = max(remaining.pop(0), failure.retry_after)
        say(f"  {failure}; trying again in {wait:g} s")
        sleep(wait)


def _explained(error: Exception) -> _PassingError:
    """The libraries' own messages repeat the address, which may hold a password."""
    if isinstance(error, requests.exceptions.SSLError):
        raise DownloadError("no secure connection could be made; check the certificate") from error
    if isinstance(error, ValueError | requests.TooManyRedirects):
        raise DownloadError("the address is not valid, or redirects without end") from error
    if isinstance(error, requests.Timeout | urllib3.exceptions.ReadTimeoutError):
        return _PassingError(f"the server sent nothing for {TIMEOUT_SECONDS:g} s")
    if isinstance(error, requests.ConnectionError):
        return _PassingError("the server can't be reached")
    return _PassingError("the connection broke")
