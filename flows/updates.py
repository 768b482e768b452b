"""Takes the outdated items through cluster, store and changes.

They go in batches, so that one batch is stored while the next is fitted, in bounded memory.
"""

from collections.abc import Iterator
from concurrent.futures import BrokenExecutor
from dataclasses import dataclass
from itertools import chain, pairwise
from typing import Any

from duckdb import DuckDBPyConnection
from prefect import allow_failure, get_run_logger
from prefect.client.schemas.objects import State
from prefect.futures import PrefectFuture

from krafty_lib.errors import KraftyError, explain, is_interrupt
from krafty_lib.flows import tasks
from krafty_lib.flows.workers import Workers
from krafty_lib.pipeline.cluster import ItemFit
from krafty_lib.pipeline.finished_fits import FinishedFits
from krafty_lib.pipeline.plan import OutdatedItem, Plan
from krafty_lib.pipeline.prepare import Failure, Prepared, prepare, what_is_asked
from krafty_lib.pipeline.store import Clustered, Stored
from krafty_lib.progress import progress

# Large enough that a batch's two tasks cost little, small enough that workers soon have work.
ITEMS_PER_WORKER_IN_A_BATCH = 8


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
    con: DuckDBPyConnection
    workers: Workers
    finished: FinishedFits
    run_id: int

    def update(self, plan: Plan, planning: State[Any]) -> list[Update]:
        items, size = plan.outdated, ITEMS_PER_WORKER_IN_A_BATCH * self.workers.count
        batches = [items[first : first + size] for first in range(0, len(items), size)]
        started = (list(self._start(batch, planning)) for batch in batches)
        title, updates = items[0].wanted.item if len(items) == 1 else f"{len(items)} items", []
        with progress(f"Clustering {title}", len(batches)) as advance:
            # Pairing starts each batch before the one ahead of it is waited for.
            for batch, _ in pairwise(chain(started, [[]])):
                if batch:
                    updates.append(self._finish(batch, planning))
                advance(1)
        if not (updates or plan.n_current):
            raise KraftyError(f"No item has {what_is_asked(items[0].wanted)}.")
        return updates

    def _start(self, batch: tuple[OutdatedItem, ...], planning: State[Any]) -> Iterator[_Started]:
        for item in batch:
            prepared, name = prepare(self.con, item), item.wanted.item
            if isinstance(prepared, Failure):
                yield prepared
            elif prepared and (fit := self.finished.get(prepared.job.digest)):
                get_run_logger().info("%s is kept from an interrupted run.", name)
                yield Clustered(prepared, fit, is_resumed=True)
            elif prepared:
                yield _Submitted(prepared, self.workers.submit(name, prepared.job, after=planning))

    def _finish(self, batch: list[_Started], planning: State[Any]) -> Update:
        outcomes = [self._await(each) if isinstance(each, _Submitted) else each for each in batch]
        submitted = [each for each in batch if isinstance(each, _Submitted)]
        upstream: list[Any] = [allow_failure(each.future) for each in submitted] or [planning]
        stored = tasks.store(self.con, tasks.unsearched(outcomes), self.run_id, wait_for=upstream)

        failed_tasks = {each.prepared.item for each in submitted if each.future.state.is_failed()}
        for failure in stored.failures:
            if failure.item not in failed_tasks:
                name = failure.item.wanted.item
                tasks.refuse(name, failure.reason, wait_for=[planning], return_state=True)
        compared = tasks.changes(self.con, stored, return_state=True)
        compared.result()
        return Update(stored, compared)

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


def _lost_worker(cause: BaseException) -> KraftyError:
    return KraftyError(
        f"A worker was lost. {explain(cause)} The finished fits are kept for the next refresh."
    )
