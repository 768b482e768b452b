"""A pool of processes that import only what their work needs, and end with their parent."""

import multiprocessing
import os
import sys
import threading
import time
from collections.abc import Iterator
from concurrent.futures import Executor, ProcessPoolExecutor
from contextlib import contextmanager
from importlib.machinery import ModuleSpec

_POLL_SECONDS = 0.2


def count_cores() -> int:
    # Unlike os.cpu_count, this knows a container's quota.
    from joblib import cpu_count

    return int(cpu_count())


@contextmanager
def process_pool(count: int) -> Iterator[Executor]:
    spawn = multiprocessing.get_context("spawn")
    with _main_left_out(), ProcessPoolExecutor(count, spawn, _set_up, (os.getpid(),)) as pool:
        yield pool


def exit_with_parent(parent: int) -> None:
    """End this process once `parent` is gone, even if that one is killed.

    The parent hands down its own id, since it may have died before this is called.
    """

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(_POLL_SECONDS)
        os._exit(1)

    threading.Thread(target=watch, name="watchdog", daemon=True).start()


def _set_up(parent: int) -> None:
    exit_with_parent(parent)
    # The parent reads and stores every item, so all wait when it doesn't get a core.
    os.nice(3)


@contextmanager
def _main_left_out() -> Iterator[None]:
    """Keep workers from importing the caller's script, which would start its refresh again.

    multiprocessing leaves out a main module that is named `__main__` in its spec.
    """
    main = sys.modules["__main__"]
    spec, main.__spec__ = main.__spec__, ModuleSpec("__main__", None)
    try:
        yield
    finally:
        main.__spec__ = spec
