"""Spreads fits over a Prefect task runner: this process, a pool of others, or a Dask cluster."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import partial
from importlib.machinery import ModuleSpec
from typing import Any

from joblib import cpu_count
from prefect.context import FlowRunContext
from prefect.futures import PrefectFuture
from prefect.settings import PREFECT_API_URL, temporary_settings
from prefect.task_runners import ProcessPoolTaskRunner, TaskRunner, ThreadPoolTaskRunner

from krafty_lib.errors import KraftyError, explain
from krafty_lib.flows.steps import fit_years
from krafty_lib.pipeline.fitting import FitJob, FitResult, Workers

# A worker takes about as long to start as this many fits take.
FITS_TO_PAY_FOR_A_WORKER = 150
_SCHEDULER_TIMEOUT_SECONDS = 10


class _ThisProcess:
    count = 1

    def submit(self, job: FitJob) -> Callable[[], list[FitResult]]:
        return partial(fit_years, job)


@dataclass(frozen=True)
class _OnRunner:
    runner: TaskRunner[Any]
    count: int

    def submit(self, job: FitJob) -> Callable[[], list[FitResult]]:
        # Processes started here inherit the mask, so Ctrl-C reaches only this one.
        mask = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
        try:
            future = self.runner.submit(fit_years, {"job": job})
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, mask)
        return partial(_results, future)


@contextmanager
def start_workers(count: int | None, dask: str | None, n_fits: int) -> Iterator[Workers]:
    context = FlowRunContext.get()
    assert context is not None, "workers are started inside a flow"
    with ExitStack() as stack:
        # Without the address, each worker would start a temporary server of its own.
        stack.enter_context(temporary_settings({PREFECT_API_URL: str(context.client.api_url)}))
        if dask:
            runner, n_threads = stack.enter_context(_dask_runner(dask, count))
            yield _OnRunner(runner, n_threads)
        elif type(context.task_runner) is not ThreadPoolTaskRunner:
            yield _OnRunner(context.task_runner, count or cpu_count())
        elif (count := count or min(cpu_count(), n_fits // FITS_TO_PAY_FOR_A_WORKER)) > 1:
            stack.enter_context(_main_left_out())
            pool = ProcessPoolTaskRunner(count, initializer=_exit_with_parent)
            yield _OnRunner(stack.enter_context(pool), count)
        else:
            yield _ThisProcess()


@contextmanager
def _dask_runner(address: str, count: int | None) -> Iterator[tuple[TaskRunner[Any], int]]:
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
        yield runner, count or max(n_threads, 1)


def _results(future: PrefectFuture[list[FitResult]]) -> list[FitResult]:
    try:
        return future.result()
    except Exception as error:
        raise KraftyError(
            f"A worker was lost. {explain(error)} The finished fits are kept for the next refresh."
        ) from error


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


def _exit_with_parent() -> None:
    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
