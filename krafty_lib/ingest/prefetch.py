"""Lets the steps of a stream run side by side."""

from collections.abc import Generator, Iterator
from contextlib import contextmanager
from queue import SimpleQueue
from threading import Thread
from typing import TypeVar

T = TypeVar("T")

# Enough to even out the steps' pace; each element may be many megabytes.
_DEPTH = 2


@contextmanager
def prefetched(elements: Iterator[T]) -> Iterator[Iterator[T]]:
    """The same elements (none may be None), made a little ahead of time by another thread.

    Ctrl-C can land between any two lines of the caller's thread. Unlike an executor's futures, a
    SimpleQueue has no lock that could then stay held.
    """
    wanted, made = SimpleQueue[bool](), SimpleQueue[T | BaseException | None]()

    def make() -> None:
        try:
            while wanted.get():
                made.put(next(elements, None))
        except BaseException as error:
            made.put(error)
        finally:
            if isinstance(elements, Generator):
                elements.close()

    def results() -> Iterator[T]:
        for _ in range(_DEPTH):
            wanted.put(True)
        while (element := made.get()) is not None:
            if isinstance(element, BaseException):
                raise element
            wanted.put(True)
            yield element

    thread = Thread(target=make, name="krafty-prefetch", daemon=True)
    thread.start()
    try:
        yield results()
    finally:
        wanted.put(False)
        thread.join()
