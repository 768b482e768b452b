"""Takes the outdated items through cluster, store and changes, several batches at a time.

Settling and judging are SQL, and cost as much as fitting. So each batch has a thread, a connection
and a transaction of its own: DuckDB runs them side by side, since no two touch the same item.
"""

from collections.abc import Sequence
from concurrent.futures import BrokenExecutor, CancelledError, Future, ThreadPoolExecutor
from contextvars import copy_context
from dataclasses import dataclass, field
from functools import partial
from math import ceil
from threading import Event
from typing import Any

import duckdb
from prefect import allow_failure, get_run_logger
from prefect.client.schemas.objects import State
from prefect.futures import PrefectFuture

from krafty_lib.errors import KraftyError, explain, is_interrupt
from krafty_lib.flows import tasks
from krafty_lib.flows.workers import MOST_PROCESSES, Workers
from krafty_lib.pipeline.finished_fits import FinishedFits
from krafty_lib.pipeline.plan import OutdatedItem, Plan
from krafty_lib.pipeline.prepare import Failure, Prepared, prepare, what_is_asked
from krafty_lib.pipeline.store import Clustered, Stored
from krafty_lib.text.progress import progress
from krafty_lib.trade.results import ItemFit
from krafty_lib.warehouse.database.connection import another_connection

# The batches under way share this many items, which bounds the memory.
ITEMS_AT_ONCE = 32
# Enough to share the fixed cost of the SQL.
LARGEST_BATCH = 16
# Faults of one item's figures or size. A full disk ends the whole refresh instead.
_ITEM_FAULTS = (
    duckdb.DataError,
    duckdb.IntegrityError,
    duckdb.InvalidInputException,
    duckdb.OutOfMemoryException,
)


@dataclass(frozen=True)
class Update:
    """`last_task` is what later stages wait for."""

    stored: Stored
    last_task: State[Any]


@dataclass(frozen=True)
class _Submitted:
    prepared: Prepared
    future: PrefectFuture[ItemFit]


_Started = _Submitted | Clustered | Failure


@dataclass(frozen=True)
class Updater:
    """`planning` is the plan's task, which every item's first task follows."""

    workers: Workers
    finished: FinishedFits
    run_id: int
    planning: State[Any]
    stopping: Event = field(default_factory=Event)

    def update(self, con: duckdb.DuckDBPyConnection, plan: Plan) -> list[Update]:
        items, n_threads = plan.outdated, min(self.workers.count, MOST_PROCESSES)
        at_once = min(len(items), max(ITEMS_AT_ONCE, self.workers.count))
        size = min(ceil(at_once / n_threads), LARGEST_BATCH)
        title = items[0].wanted.item if len(items) == 1 else f"{len(items)} items"
        running: list[Future[list[Update]]] = []
        updates = []
        with (
            progress(f"Clustering {title}", ceil(len(items) / size)) as advance,
            ThreadPoolExecutor(n_threads) as threads,
        ):
            try:
                for first in range(0, len(items), size):
                    batch = _Batch(
                        self, another_connection(con), ahead=running[-1] if running else None
                    )
                    work = partial(batch.update, items[first : first + size])
                    # The context tells Prefect which flow run the batch's tasks belong to.
                    running.append(threads.submit(copy_context().run, work))
                for future in running:
                    updates += future.result()
                    advance(1)
            finally:
                self.stopping.set()
        if not (updates or plan.n_current or plan.held or plan.retired):
            raise KraftyError(f"No item has {what_is_asked(items[0].wanted)}.")
        return updates


@dataclass(frozen=True)
class _Batch:
    """It commits after the batch `ahead`, so that rows lie in one order however many run."""

    updater: Updater
    con: duckdb.DuckDBPyConnection
    ahead: Future[list[Update]] | None

    def update(self, items: Sequence[OutdatedItem]) -> list[Update]:
        with self.con:
            started = [each for item in items if (each := self._start(item))]
            outcomes = [self._await(each) for each in started]
            fits = [allow_failure(each.future) for each in started if isinstance(each, _Submitted)]
            return (
                self._store(outcomes, after=[*fits] or [self.updater.planning]) if started else []
            )

    def _start(self, item: OutdatedItem) -> _Started | None:
        self._give_up_if_stopping()
        prepared, name, planning = prepare(self.con, item), item.wanted.item, self.updater.planning
        if isinstance(prepared, Failure):
            tasks.refuse(name, prepared.reason, wait_for=[planning], return_state=True)
        if not isinstance(prepared, Prepared):
            return prepared
        if fit := self.updater.finished.get(prepared.job.digest):
            get_run_logger().info("%s is kept from an interrupted run.", name)
            return Clustered(prepared, fit, is_resumed=True)
        return _Submitted(prepared, self.updater.workers.submit(name, prepared.job, planning))

    def _await(self, started: _Started) -> Clustered | Failure:
        if not isinstance(started, _Submitted):
            return started
        self._give_up_if_stopping()
        prepared, future = started.prepared, started.future
        try:
            fit = future.result(raise_on_failure=False)
        except Exception as error:
            raise _lost_worker(error) from error
        if not isinstance(fit, BaseException):
            self.updater.finished.put(prepared.job.digest, fit)
            return Clustered(prepared, fit, is_resumed=False)
        if isinstance(fit, BrokenExecutor) or is_interrupt(fit) or not future.state.is_failed():
            raise _lost_worker(fit) from fit
        return Failure(prepared.item, f"Clustering failed. {explain(fit)}")

    def _store(self, outcomes: Sequence[Clustered | Failure], after: list[Any]) -> list[Update]:
        """All of the items or none. After a fault each is tried alone, to find whose it is."""
        self._give_up_if_stopping()
        self.con.begin()
        try:
            run_id = self.updater.run_id
            stored = tasks.store(self.con, tasks.quoted(outcomes), run_id, wait_for=after)
            compared = tasks.changes(self.con, stored, return_state=True)
            compared.result()
        except _ITEM_FAULTS as error:
            self.con.rollback()
            match outcomes:
                case [Clustered(prepared)]:
                    reason = f"Storing its results failed. {explain(error)}"
                    return self._store([Failure(prepared.item, reason)], after)
                case [Failure()]:
                    raise
            return [update for each in outcomes for update in self._store([each], after)]
        if self.ahead:
            self.ahead.result()
        self.con.commit()
        return [Update(stored, compared)]

    def _give_up_if_stopping(self) -> None:
        """Ctrl-C, or another batch's error, reaches only the flow's own thread."""
        if self.updater.stopping.is_set():
            raise CancelledError


def _lost_worker(cause: BaseException) -> KraftyError:
    return KraftyError(
        f"A worker was lost. {explain(cause)} The finished fits are kept for the next refresh."
    )
