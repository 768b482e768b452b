"""Lets the steps of a stream run side by side."""

from collections import deque
from collections.abc import Generator, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import TypeVar

T = TypeVar("T")

# Enough to even out the steps' pace; each element may be many megabytes.
_DEPTH = 2


@contextmanager
def prefetched(elements: Iterator[T]) -> Iterator[Iterator[T]]:
    """The same elements (none may be None), made a little ahead of time by another thread."""
    thread = ThreadPoolExecutor(max_workers=1)
    ahead = deque(thread.submit(next, elements, None) for _ in range(_DEPTH))

    def results() -> Iterator[T]:
        while (element := ahead.popleft().result()) is not None:
            ahead.append(thread.submit(next, elements, None))
            yield element

    try:
        yield results()
    finally:
        thread.shutdown(cancel_futures=True)
        if isinstance(elements, Generator):
            elements.close()
