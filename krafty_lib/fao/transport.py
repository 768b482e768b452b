"""HTTP requests with short retries, whose failures are put in plain words and quote no address."""

import logging
import math
import os
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, ExitStack, contextmanager
from http import HTTPStatus
from importlib.metadata import version
from time import monotonic
from typing import Any
from urllib.parse import unquote

import requests
import urllib3
from requests.adapters import HTTPAdapter

from krafty_lib.errors import KraftyError, RetryableError
from krafty_lib.text.progress import say

# Rides out a hiccup, yet soon tells someone who is offline. Longer waits are Prefect's.
RETRY_SECONDS = 30
# Of silence, while connecting or between bytes.
TIMEOUT_SECONDS = 15.0
# A server must send this much in that time. At this pace FAO's file would take seven hours.
MIN_BYTES, PACE_SECONDS = 500_000, 30.0

_BUSY = frozenset({HTTPStatus.REQUEST_TIMEOUT, HTTPStatus.TOO_MANY_REQUESTS, *range(500, 600)})


def chosen_retry_seconds() -> float | None:
    """How long the user wants downloads to be retried, if they said."""
    hours = os.environ.get("KRAFTY_RETRY_HOURS")
    try:
        return float(hours) * 3600 if hours else None
    except ValueError:
        raise KraftyError(f"KRAFTY_RETRY_HOURS is {hours!r}, which is no number.") from None


def get(
    url: str, headers: Mapping[str, str] | None = None
) -> AbstractContextManager[requests.Response]:
    """The server's answer, whatever its status, with the body still to be read."""
    return _request("GET", url, _short_retries(), headers=headers)


def post_json(url: str, fields: Mapping[str, str]) -> None:
    """Tried once, since a second attempt might post it twice."""
    # A redirect would turn it into a GET, whose success means nothing.
    with _request("POST", url, 0, json=fields, allow_redirects=False) as response:
        raise_for_status(response)


def raise_for_status(response: requests.Response) -> None:
    if HTTPStatus.OK <= response.status_code < HTTPStatus.MULTIPLE_CHOICES:
        return
    cause = f"the server answered {response.status_code} {response.reason}"
    if response.status_code == HTTPStatus.FORBIDDEN:
        cause += ", which can also mean that the file isn't there"
    raise (RetryableError if response.status_code in _BUSY else KraftyError)(cause)


class Pace:
    """Gives up on a server that only trickles, over however many connections."""

    def __init__(self) -> None:
        self._since: float | None = None
        self._n_bytes = 0

    @property
    def is_late(self) -> bool:
        return self._since is not None and monotonic() - self._since > PACE_SECONDS

    def read(self, response: requests.Response) -> Iterator[bytes]:
        self._since = self._since or monotonic()
        # Unlike `iter_content`, this returns whatever has arrived, so the clock is looked at.
        while piece := response.raw.read1(1 << 20):
            yield piece
            self._n_bytes += len(piece)
            if self._n_bytes >= MIN_BYTES:
                self._since, self._n_bytes = monotonic(), 0
            elif self.is_late:
                raise RetryableError(
                    f"the server sent less than {MIN_BYTES / 1e6:g} MB in {PACE_SECONDS:g} s"
                )


@contextmanager
def _request(
    method: str, url: str, retries: urllib3.Retry | int, **options: Any
) -> Iterator[requests.Response]:
    with requests.Session() as session, _without_urllib3_log():
        session.headers["User-Agent"] = f"krafty/{version('krafty')}"
        session.headers["Accept-Encoding"] = "identity"
        for scheme in ("http://", "https://"):
            session.mount(scheme, HTTPAdapter(max_retries=retries))
        try:
            with session.request(
                method,
                url,
                auth=_login_in(url),
                verify=os.environ.get("SSL_CERT_FILE") or True,
                timeout=TIMEOUT_SECONDS,
                stream=True,
                **options,
            ) as response:
                yield response
        except (requests.RequestException, urllib3.exceptions.HTTPError) as error:
            raise _explained(error) from None


def _login_in(url: str) -> tuple[str, str] | None:
    """Left in the address, it would be overruled by ~/.netrc."""
    login = urllib3.util.parse_url(url).auth
    user, _, password = (login or "").partition(":")
    return (unquote(user), unquote(password)) if login else None


def _short_retries() -> urllib3.Retry:
    chosen = chosen_retry_seconds()
    deadline = monotonic() + (RETRY_SECONDS if chosen is None else min(chosen, RETRY_SECONDS))

    class RetryUntilDeadline(urllib3.Retry):
        """urllib3 counts attempts, however long a slow server makes each of them."""

        def is_exhausted(self) -> bool:
            return super().is_exhausted() or monotonic() >= deadline

        def sleep(self, response: urllib3.BaseHTTPResponse | None = None) -> None:
            answer = f"answered {response.status}" if response else "didn't answer"
            say(f"  the server {answer}; trying again")
            self.backoff_max = self.retry_after_max = max(0, math.ceil(deadline - monotonic()))
            super().sleep(response)

    return RetryUntilDeadline(
        total=5,
        backoff_factor=1,  # waits of 0, 2, 4, 8 and 16 s
        status_forcelist=_BUSY,
        other=0,  # such as a certificate that isn't trusted
        raise_on_status=False,
    )


def _explained(error: Exception) -> KraftyError:
    # requests wraps what urllib3 gave up on.
    cause = getattr(error.args[0], "reason", error) if error.args else error
    if "CERTIFICATE_VERIFY_FAILED" in str(cause):
        return KraftyError("the server's certificate isn't trusted; SSL_CERT_FILE names others")
    match cause:
        case ValueError() | requests.TooManyRedirects():
            return KraftyError("the address is not valid, or redirects without end")
        case urllib3.exceptions.NewConnectionError() | urllib3.exceptions.ProxyError():
            return RetryableError("the server can't be reached")
        case urllib3.exceptions.TimeoutError():
            return RetryableError(f"the server sent nothing for {TIMEOUT_SECONDS:g} s")
    return RetryableError("the connection broke")


@contextmanager
def _without_urllib3_log() -> Iterator[None]:
    """It quotes each address, with any token."""

    def drop(_record: logging.LogRecord) -> bool:
        return False

    with ExitStack() as stack:
        for logger in map(logging.getLogger, ["urllib3.connectionpool", "urllib3.util.retry"]):
            logger.addFilter(drop)
            stack.callback(logger.removeFilter, drop)
        yield
