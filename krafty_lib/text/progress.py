"""Progress on standard error: bars on a terminal, a few plain lines in a log."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

# A log gets a line this often, so that a long step is never taken for a hang.
LOG_INTERVAL_SECONDS = 10


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


@contextmanager
def progress(description: str, total: float | None = None) -> Iterator[Callable[[float], None]]:
    """Show a step while it runs; yields a function that takes the amount of work just done."""
    say(f"{description} ...")
    with (_bar if sys.stderr.isatty() else _log_lines)(total) as advance:
        yield advance


@contextmanager
def _bar(total: float | None) -> Iterator[Callable[[float], None]]:
    from rich import progress as bars
    from rich.console import Console

    clock = bars.TimeElapsedColumn() if total is None else bars.TimeRemainingColumn()
    columns = bars.BarColumn(), bars.TaskProgressColumn(), clock
    with bars.Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task("", total=total)
        yield lambda amount: bar.advance(task, amount)


@contextmanager
def _log_lines(total: float | None) -> Iterator[Callable[[float], None]]:
    done, last_line = 0.0, time.monotonic()

    def advance(amount: float) -> None:
        nonlocal done, last_line
        done += amount
        if total and time.monotonic() - last_line >= LOG_INTERVAL_SECONDS:
            last_line = time.monotonic()
            say(f"  {min(done / total, 1):.0%}")

    yield advance
