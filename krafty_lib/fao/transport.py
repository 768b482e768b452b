"""Requests with timeouts and retries, whose failures are put in plain words."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date
from email.utils import parsedate_to_datetime
from http import HTTPStatus
from importlib.metadata import version
from time import sleep
from typing import TypeVar

import requests
import urllib3

from krafty_lib.progress import say

# Of silence, while connecting or between bytes.
TIMEOUT_SECONDS = 20.0
# The waits between attempts. One that gets further than any before starts the list anew.
BACKOFF_SECONDS: tuple[float, ...] = (1, 2, 4, 8)
MAX_RETRY_AFTER_SECONDS = 60

_PASSING_STATUSES = (HTTPStatus.REQUEST_TIMEOUT, HTTPStatus.TOO_MANY_REQUESTS)

T = TypeVar("T")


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
    def of(cls, response: requests.Response) -> "Version":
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
        with request("GET", url) as response:
            raise_for_status(response)
            try:
                return json.loads(response.content)
            except ValueError:
                raise DownloadError("the answer is not JSON") from None

    return retrying(attempt, n_retries=1)


def request(method: str, url: str, headers: dict[str, str] | None = None) -> requests.Response:
    always = {"User-Agent": f"krafty/{version('krafty')}", "Accept-Encoding": "identity"}
    return requests.request(
        method, url, headers=always | (headers or {}), timeout=TIMEOUT_SECONDS, stream=True
    )


def raise_for_status(response: requests.Response) -> None:
    if response.ok:
        return
    cause = f"the server answered {response.status_code} {response.reason}"
    if response.status_code in _PASSING_STATUSES or response.status_code >= 500:
        asked = response.headers.get("Retry-After", "")
        raise PassingError(
            cause, min(int(asked), MAX_RETRY_AFTER_SECONDS) if asked.isdigit() else 0
        )
    if response.status_code == HTTPStatus.FORBIDDEN:
        cause += ", which can also mean that the file isn't there"
    raise DownloadError(cause)


def retrying(
    attempt: Callable[[], T], reach: Callable[[], int] = lambda: 0, n_retries: int | None = None
) -> T:
    """`reach` says how far the attempts have got."""
    waits = BACKOFF_SECONDS[:n_retries]
    furthest, remaining = reach(), list(waits)
    while True:
        try:
            return attempt()
        except PassingError as error:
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


def _explained(error: Exception) -> PassingError:
    """The libraries' own messages repeat the address, which may hold a password."""
    if isinstance(error, requests.exceptions.SSLError):
        raise DownloadError("no secure connection could be made; check the certificate") from error
    if isinstance(error, ValueError | requests.TooManyRedirects):
        raise DownloadError("the address is not valid, or redirects without end") from error
    if isinstance(error, requests.Timeout | urllib3.exceptions.ReadTimeoutError):
        return PassingError(f"the server sent nothing for {TIMEOUT_SECONDS:g} s")
    if isinstance(error, requests.ConnectionError):
        return PassingError("the server can't be reached")
    return PassingError("the connection broke")
