"""Gathers the fits of many items into tasks of a good size, and keeps the workers supplied."""

from collections import deque
from collections.abc import Callable

from krafty_lib.pipeline.finished_fits import FinishedFits
from krafty_lib.pipeline.fitting import FitFailure, FitJob, FitResult, Order, Workers

# Several seconds of work, beside which Prefect's tenth of a second for each task is small.
MOST_FITS_PER_TASK = 250
FEWEST_FITS_PER_TASK = 10
# A small job is still cut into this many tasks for each worker, so that they finish together.
TASKS_PER_WORKER = 8
# Enough to keep workers busy while results are stored, without holding every matrix in memory.
TASKS_AHEAD_PER_WORKER = 2

Receiver = Callable[[FitResult], None]


class FitQueue:
    """Results reach their receivers in the caller's thread, during `add` and `wait`."""

    def __init__(self, workers: Workers, finished: FinishedFits, n_expected: int) -> None:
        self._workers, self._finished = workers, finished
        even_share = n_expected // (TASKS_PER_WORKER * workers.count)
        self._task_size = min(max(even_share, FEWEST_FITS_PER_TASK), MOST_FITS_PER_TASK)
        self._unsent: list[tuple[Order, Receiver]] = []
        self._sent: deque[tuple[Callable[[], list[FitResult]], list[tuple[Order, Receiver]]]]
        self._sent = deque()
        self.n_resumed = 0

    def add(self, order: Order, receive: Receiver) -> None:
        if fit := self._finished.get(order.digest):
            self.n_resumed += 1
            receive(fit)
            return
        self._unsent.append((order, receive))
        if len(self._unsent) == self._task_size:
            self._send()
            if len(self._sent) > TASKS_AHEAD_PER_WORKER * self._workers.count:
                self._collect()

    def wait(self) -> None:
        if self._unsent:
            self._send()
        while self._sent:
            self._collect()

    def _send(self) -> None:
        entries, self._unsent = self._unsent, []
        self._sent.append((self._workers.submit(FitJob([order for order, _ in entries])), entries))

    def _collect(self) -> None:
        wait_for_results, entries = self._sent.popleft()
        results = wait_for_results()
        for (order, _), result in zip(entries, results, strict=True):
            if not isinstance(result, FitFailure):
                self._finished.put(order.digest, result)
        for (_, receive), result in zip(entries, results, strict=True):
            receive(result)
