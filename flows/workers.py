"""Where the `cluster` tasks run: on this machine's cores, on Dask, or on the user's task runner."""

import signal
from collections.abc import Iterator
from concurrent.futures import Executor
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass
from typing import Any, cast

from prefect.client.schemas.objects import RunInput, State, TaskRunResult
from prefect.context import FlowRunContext
from prefect.futures import PrefectFuture
from prefect.settings import PREFECT_API_URL, get_current_settings, temporary_settings
from prefect.task_runners import TaskRunner, ThreadPoolTaskRunner
from prefect.utilities.annotations import quote

from krafty_lib.errors import KraftyError
from krafty_lib.flows import tasks
from krafty_lib.pipeline.cluster import ClusterJob
from krafty_lib.pipeline.plan import Plan
from krafty_lib.pipeline.processes import count_cores, process_pool
from krafty_lib.trade.results import ItemFit

# A process takes about as long to start as this many item-years take to fit.
FITS_TO_PAY_FOR_A_PROCESS = 30
# More would only wait for the one process that reads and stores.
MOST_PROCESSES = 8
_SCHEDULER_TIMEOUT_SECONDS = 10


class DefaultTaskRunner(ThreadPoolTaskRunner[Any]):
    """Stands for the user's not having chosen one, so that the job's size can decide."""


@dataclass(frozen=True)
class Workers:
    runner: TaskRunner[Any]
    count: int
    pool: Executor | None = None

    def submit(self, item: str, job: ClusterJob, after: State[Any]) -> PrefectFuture[ItemFit]:
        # `quote` keeps Prefect from searching the job for upstream results, which is slow. Dask
        # would turn it into a plain tuple.
        is_local = isinstance(self.runner, ThreadPoolTaskRunner)
        sent = quote(job) if is_local else job
        parameters = {"item": item, "job": sent, "pool": self.pool}
        assert after.state_details.task_run_id is not None
        upstream: set[RunInput] = {TaskRunResult(id=after.state_details.task_run_id)}
        # Threads and processes started from here inherit the mask, so Ctrl-C reaches only the flow.
        mask = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
        try:
            future = self.runner.submit(tasks.cluster, parameters, dependencies={"job": upstream})
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, mask)
        return cast(PrefectFuture[ItemFit], future)


@contextmanager
def start_workers(plan: Plan, count: int | None, dask: str | None) -> Iterator[Workers]:
    context = FlowRunContext.get()
    assert context is not None, "workers are started inside a flow"
    if dask:
        with _server_named(context), _on_dask(dask, count) as workers:
            yield workers
    elif not isinstance(context.task_runner, DefaultTaskRunner):
        with _server_named(context):
            yield Workers(context.task_runner, count or count_cores())
    else:
        with _on_this_machine(_count_for(plan, count)) as workers:
            yield workers


def _count_for(plan: Plan, asked: int | None) -> int:
    worthwhile = plan.n_item_years // FITS_TO_PAY_FOR_A_PROCESS
    if min(len(plan.outdated), asked or worthwhile) < 2:
        return 1
    return min(len(plan.outdated), asked or min(worthwhile, count_cores(), MOST_PROCESSES))


@contextmanager
def _on_this_machine(count: int) -> Iterator[Workers]:
    """Each task runs in a thread, and hands its arithmetic to a process.

    ProcessPoolTaskRunner rebuilds Prefect's context for each task: 160 ms, against 10 ms here.
    """
    pool = process_pool(count) if count > 1 else nullcontext()
    with pool as processes, ThreadPoolTaskRunner[Any](max_workers=count) as runner:
        yield Workers(runner, count, processes)


@contextmanager
def _on_dask(address: str, count: int | None) -> Iterator[Workers]:
    try:
        from prefect_dask.task_runners import DaskTaskRunner
    except ImportError:
        raise KraftyError("--dask needs krafty installed with its `dask` extra.") from None
    options = {"timeout": _SCHEDULER_TIMEOUT_SECONDS}
    with DaskTaskRunner(address=address, client_kwargs=options) as runner:
        try:
            n_threads = sum(runner.client.nthreads().values())
        except (OSError, ValueError) as error:
            raise KraftyError(f"Can't reach a Dask scheduler at {address}: {error}") from error
        yield Workers(runner, count or max(n_threads, 1))


def _server_named(context: FlowRunContext) -> AbstractContextManager[object]:
    """Without the address, each worker would start a temporary server of its own."""
    if get_current_settings().api.url:
        return nullcontext()
    return temporary_settings({PREFECT_API_URL: str(context.client.api_url)})
