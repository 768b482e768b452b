"""Lets the steps of a stream run side by side."""

from collections.abc import Generator, Iterator
from contextlib import contextmanager
from queue import SimpleQueue
from threading import Thread
from typing import TypeVar

T = TypeVar("T")


@contextmanager
def prefetched(elements: Iterator[T], depth: int = 2) -> Iterator[Iterator[T]]:
    """The same elements (none may be None), of which another thread makes `depth` ahead.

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
        for _ in range(depth):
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
