"""The waits between attempts at a download. In a flow, Prefect does the waiting."""

from collections.abc import Callable
from time import sleep
from typing import TypeVar

from krafty_lib.errors import RetryableError
from krafty_lib.progress import say

# Rides out a hiccup, yet soon tells someone who is offline.
SECONDS_BY_HAND = 31
LONGEST_WAIT_SECONDS = 3600
# Prefect takes no longer list.
_MOST_WAITS = 50

T = TypeVar("T")


def waits_within(seconds: float) -> list[float]:
    """Each twice the last, up to the longest; together they take the time given."""
    waits: list[float] = []
    while (left := seconds - sum(waits)) > 0 and len(waits) < _MOST_WAITS:
        waits.append(min(2 ** len(waits), LONGEST_WAIT_SECONDS, left))
    return waits


def announce_retry(error: RetryableError, wait: float) -> None:
    say(f"  {error}; trying again in {wait:g} s")


def patiently(attempt: Callable[[], T]) -> T:
    """For a command that runs without Prefect."""
    for wait in waits_within(SECONDS_BY_HAND):
        try:
            return attempt()
        except RetryableError as error:
            announce_retry(error, wait)
            sleep(wait)
    return attempt()
