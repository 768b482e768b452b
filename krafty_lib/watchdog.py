"""Ends a helper process with the krafty that started it, even if that one is killed."""

import os
import threading
import time
from contextlib import AbstractContextManager, nullcontext

_POLL_SECONDS = 0.2


def exit_with_parent(parent: int, guard: AbstractContextManager[object] | None = None) -> None:
    """Exit once `parent` is gone, but never while `guard`, a lock, is held.

    The parent hands down its own id, since it may have died before this is called.
    """

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(_POLL_SECONDS)
        with guard or nullcontext():
            os._exit(1)

    threading.Thread(target=watch, name="watchdog", daemon=True).start()
