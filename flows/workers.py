"""Chooses the task runner of the `cluster` tasks: a thread, processes, Dask, or the user's own."""

import os
import signal
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from importlib.machinery import ModuleSpec
from typing import Any

from prefect.client.schemas.objects import State, TaskRunResult
from prefect.context import FlowRunContext
from prefect.futures import PrefectFuture
from prefect.settings import PREFECT_API_URL, temporary_settings
from prefect.task_runners import ProcessPoolTaskRunner, TaskRunner, ThreadPoolTaskRunner
from threadpoolctl import threadpool_limits

from krafty_lib.errors import KraftyError
from krafty_lib.flows import tasks
from krafty_lib.pipeline.cluster import ClusterJob, ItemFit
from krafty_lib.watchdog import exit_with_parent

# A process takes about as long to start as this many item-years take to fit.
FITS_TO_PAY_FOR_A_PROCESS = 400
_SCHEDULER_TIMEOUT_SECONDS = 10


class DefaultTaskRunner(ThreadPoolTaskRunner[Any]):
    """The flow's runner unless the user gives one. A large job gets processes in its place."""


@dataclass(frozen=True)
class Workers:
    runner: TaskRunner[Any]
    count: int

    def submit(self, item: str, job: ClusterJob, after: State[Any]) -> PrefectFuture[ItemFit]:
        upstream = {"job": {TaskRunResult(id=after.state_details.task_run_id)}}
        # Processes started here inherit the mask, so Ctrl-C reaches only this one.
        mask = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
        try:
            parameters = {"item": item, "job": tasks.unsearched(job)}
            return self.runner.submit(tasks.cluster, parameters, dependencies=upstream)
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, mask)


@contextmanager
def start_workers(count: int | None, dask: str | None, n_fits: int) -> Iterator[Workers]:
    from joblib import cpu_count  # Unlike os.cpu_count, this knows a container's quota.

    context = FlowRunContext.get()
    assert context is not None, "workers are started inside a flow"
    with ExitStack() as stack:
        # Without the address, each worker would start a temporary server of its own.
        stack.enter_context(temporary_settings({PREFECT_API_URL: str(context.client.api_url)}))
        # The matrices are too small to gain from BLAS's threads, which would fight the workers.
        stack.enter_context(threadpool_limits(1))
        if dask:
            yield stack.enter_context(_on_dask(dask, count))
        elif not isinstance(context.task_runner, DefaultTaskRunner):
            yield Workers(context.task_runner, count or cpu_count())
        elif (count := count or min(cpu_count(), n_fits // FITS_TO_PAY_FOR_A_PROCESS)) > 1:
            stack.enter_context(_main_left_out())
            pool = ProcessPoolTaskRunner(count, initializer=_set_up, initargs=(os.getpid(),))
            yield Workers(stack.enter_context(pool), count)
        else:
            yield Workers(context.task_runner, 1)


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


def _set_up(parent: int) -> None:
    exit_with_parent(parent)
    threadpool_limits(1)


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
