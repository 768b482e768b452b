"""Takes the outdated items through cluster, store and changes.

They go in batches, so that one batch is stored while the next is fitted, in bounded memory.
"""

from collections.abc import Iterator, Sequence
from concurrent.futures import BrokenExecutor
from dataclasses import dataclass
from itertools import chain, pairwise
from typing import Any

import duckdb
from prefect import allow_failure, get_run_logger
from prefect.client.schemas.objects import State
from prefect.futures import PrefectFuture

from krafty_lib.errors import KraftyError, explain, is_interrupt
from krafty_lib.flows import tasks
from krafty_lib.flows.workers import Workers
from krafty_lib.pipeline.finished_fits import FinishedFits
from krafty_lib.pipeline.plan import OutdatedItem, Plan
from krafty_lib.pipeline.prepare import Failure, Prepared, prepare, what_is_asked
from krafty_lib.pipeline.store import Clustered, Stored
from krafty_lib.progress import progress
from krafty_lib.trade.results import ItemFit

# Enough to share the fixed cost of the SQL and keep workers supplied; two batches are in memory.
BATCH_SIZE = 16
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

    con: duckdb.DuckDBPyConnection
    workers: Workers
    finished: FinishedFits
    run_id: int
    planning: State[Any]

    def update(self, plan: Plan) -> list[Update]:
        items, size = plan.outdated, max(BATCH_SIZE, self.workers.count)
        batches = [items[first : first + size] for first in range(0, len(items), size)]
        started = (list(self._start(batch)) for batch in batches)
        title, updates = items[0].wanted.item if len(items) == 1 else f"{len(items)} items", []
        with progress(f"Clustering {title}", len(batches)) as advance:
            # Pairing starts the next batch before this one is waited for.
            for batch, _ in pairwise(chain(started, [[]])):
                updates += self._finish(batch) if batch else []
                advance(1)
        if not (updates or plan.n_current or plan.held or plan.retired):
            raise KraftyError(f"No item has {what_is_asked(items[0].wanted)}.")
        return updates

    def _start(self, batch: Sequence[OutdatedItem]) -> Iterator[_Started]:
        for item in batch:
            prepared, name = prepare(self.con, item), item.wanted.item
            if isinstance(prepared, Failure):
                tasks.refuse(name, prepared.reason, wait_for=[self.planning], return_state=True)
                yield prepared
            elif prepared and (fit := self.finished.get(prepared.job.digest)):
                get_run_logger().info("%s is kept from an interrupted run.", name)
                yield Clustered(prepared, fit, is_resumed=True)
            elif prepared:
                yield _Submitted(prepared, self.workers.submit(name, prepared.job, self.planning))

    def _finish(self, batch: Sequence[_Started]) -> list[Update]:
        outcomes = [self._await(each) if isinstance(each, _Submitted) else each for each in batch]
        fitting = [allow_failure(each.future) for each in batch if isinstance(each, _Submitted)]
        return self._store(outcomes, after=[*fitting] or [self.planning])

    def _await(self, submitted: _Submitted) -> Clustered | Failure:
        prepared, future = submitted.prepared, submitted.future
        try:
            fit = future.result(raise_on_failure=False)
        except Exception as error:
            raise _lost_worker(error) from error
        if not isinstance(fit, BaseException):
            self.finished.put(prepared.job.digest, fit)
            return Clustered(prepared, fit, is_resumed=False)
        if isinstance(fit, BrokenExecutor) or is_interrupt(fit) or not future.state.is_failed():
            raise _lost_worker(fit) from fit
        return Failure(prepared.item, f"Clustering failed. {explain(fit)}")

    def _store(self, outcomes: Sequence[Clustered | Failure], after: list[Any]) -> list[Update]:
        """All of the items or none. After a fault each is tried alone, to find whose it is."""
        self.con.begin()
        try:
            stored = tasks.store(self.con, tasks.unsearched(outcomes), self.run_id, wait_for=after)
            compared = tasks.changes(self.con, stored, return_state=True)
            compared.result()
        except _ITEM_FAULTS as error:
            if is_interrupt(error):
                raise
            self.con.rollback()
            match outcomes:
                case [Clustered(prepared)]:
                    reason = f"Storing its results failed. {explain(error)}"
                    return self._store([Failure(prepared.item, reason)], after)
                case [Failure()]:
                    raise
            return [update for each in outcomes for update in self._store([each], after)]
        self.con.commit()
        return [Update(stored, compared)]


def _lost_worker(cause: BaseException) -> KraftyError:
    return KraftyError(
        f"A worker was lost. {explain(cause)} The finished fits are kept for the next refresh."
    )
