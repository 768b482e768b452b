"""HTTP requests with deadlines, whose failures are put in plain words and quote no address."""

import json
import logging
import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import date
from email.utils import parsedate_to_datetime
from functools import cache
from http import HTTPStatus
from importlib.metadata import version
from netrc import NetrcParseError
from time import monotonic

import httpx

from krafty_lib.fao.locations import without_secrets

# Of silence, while connecting or between bytes.
TIMEOUT_SECONDS = 20.0
# At this pace FAO's file would take seven hours.
SECONDS_FOR_EACH_MEGABYTE = 60.0
MAX_RETRY_AFTER_SECONDS = 60
# FAO's catalogue has 0.1 MB.
MAX_JSON_BYTES = 20 * 10**6

_PASSING_STATUSES = (HTTPStatus.REQUEST_TIMEOUT, HTTPStatus.TOO_MANY_REQUESTS)


class DownloadError(Exception):
    """Says what went wrong; the caller adds the address and what to do."""


class PassingError(DownloadError):
    """One that another attempt may not meet."""

    def __init__(self, cause: str, retry_after: float = 0) -> None:
        super().__init__(cause)
        self.retry_after = retry_after


@dataclass(frozen=True)
class Version:
    """What a server says about the file behind an address. Any change means another file."""

    etag: str | None
    last_modified: str | None
    size: int | None

    @classmethod
    def of(cls, response: httpx.Response) -> "Version":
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


class Pace:
    """Gives each megabyte a deadline, over however many connections it comes."""

    def __init__(self) -> None:
        self._since, self._n_bytes = monotonic(), 0

    @property
    def is_late(self) -> bool:
        return monotonic() - self._since > SECONDS_FOR_EACH_MEGABYTE

    def pieces(self, response: httpx.Response) -> Iterator[bytes]:
        for piece in response.iter_raw():
            yield piece
            self._n_bytes += len(piece)
            if self._n_bytes >= 10**6:
                self._since, self._n_bytes = monotonic(), 0
            elif self.is_late:
                raise PassingError(
                    f"the server sent less than 1 MB in {SECONDS_FOR_EACH_MEGABYTE:g} s"
                )


def get_json(url: str) -> object:
    with request("GET", url) as response:
        raise_for_status(response)
        body = bytearray()
        for piece in Pace().pieces(response):
            body += piece
            if len(body) > MAX_JSON_BYTES:
                raise DownloadError("the answer is too long")
    try:
        return json.loads(body)
    except ValueError:
        raise DownloadError("the answer is not JSON") from None


@contextmanager
def request(
    method: str, url: str, headers: Mapping[str, str] | None = None
) -> Iterator[httpx.Response]:
    always = {"User-Agent": f"krafty/{version('krafty')}", "Accept-Encoding": "identity"}
    try:
        with httpx.stream(
            method,
            url,
            headers={**always, **(headers or {})},
            auth=_netrc_login(url),
            timeout=TIMEOUT_SECONDS,
            follow_redirects=True,
            verify=_certificates(),
        ) as response:
            yield response
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        raise _explained(error) from None


def marks_its_end(response: httpx.Response) -> bool:
    """Otherwise the file ends where the connection does, be that early."""
    return Version.of(response).size is not None or "Transfer-Encoding" in response.headers


def raise_for_status(response: httpx.Response) -> None:
    if response.is_success:
        return
    cause = f"the server answered {response.status_code} {response.reason_phrase}"
    if response.status_code in _PASSING_STATUSES or response.is_server_error:
        asked = response.headers.get("Retry-After", "")
        raise PassingError(
            cause, min(int(asked), MAX_RETRY_AFTER_SECONDS) if asked.isdigit() else 0
        )
    if response.status_code == HTTPStatus.FORBIDDEN:
        cause += ", which can also mean that the file isn't there"
    raise DownloadError(cause)


_certificates = cache(httpx.create_ssl_context)


def _netrc_login(url: str) -> httpx.Auth | None:
    with suppress(OSError, NetrcParseError):
        if not httpx.URL(url).userinfo:
            return httpx.NetRCAuth(os.environ.get("NETRC"))
    return None


def _explained(error: Exception) -> DownloadError:
    if "CERTIFICATE_VERIFY_FAILED" in str(error):
        return DownloadError("the server's certificate isn't trusted; SSL_CERT_FILE names others")
    match error:
        case httpx.InvalidURL() | httpx.UnsupportedProtocol() | httpx.TooManyRedirects():
            return DownloadError("the address is not valid, or redirects without end")
        case httpx.TimeoutException():
            return PassingError(f"the server sent nothing for {TIMEOUT_SECONDS:g} s")
        case httpx.ConnectError() | httpx.ProxyError():
            return PassingError("the server can't be reached")
    return PassingError("the connection broke")


def _hide_secrets(record: logging.LogRecord) -> bool:
    """httpx logs the whole address of each request."""
    if isinstance(record.args, tuple):
        record.args = tuple(
            without_secrets(str(part)) if isinstance(part, httpx.URL) else part
            for part in record.args
        )
    return True


logging.getLogger("httpx").addFilter(_hide_secrets)
