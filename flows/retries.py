"""How long Prefect goes on trying a task that needs the network."""

import os
from typing import Any, ParamSpec, TypeVar

from prefect import Task
from prefect.client.schemas.objects import State, TaskRun
from prefect.context import FlowRunContext

from krafty_lib.errors import KraftyError, TransientError
from krafty_lib.patience import SECONDS_BY_HAND, announce_retry, waits_within

# Outlasts a night's maintenance, and ends well before a daily schedule's next run.
HOURS_ON_A_SCHEDULE = 8

P = ParamSpec("P")
R = TypeVar("R")


def with_network_retries(task: Task[P, R]) -> Task[P, R]:
    """The task, retried after failures that may pass: for hours, if nobody is waiting for it."""
    waits = waits_within(_seconds_to_go_on())
    remaining = iter(waits)

    def may_pass(task: Task[..., Any], run: TaskRun, state: State[Any]) -> bool:
        error = state.result(raise_on_failure=False)
        if not isinstance(error, TransientError):
            return False
        announce_retry(error, next(remaining))
        return True

    return task.with_options(
        retries=len(waits), retry_delay_seconds=waits, retry_condition_fn=may_pass
    )


def _seconds_to_go_on() -> float:
    hours = os.environ.get("KRAFTY_RETRY_HOURS")
    if not hours:
        context = FlowRunContext.get()
        is_deployed = context and context.flow_run and context.flow_run.deployment_id
        return HOURS_ON_A_SCHEDULE * 3600 if is_deployed else SECONDS_BY_HAND
    try:
        return float(hours) * 3600
    except ValueError:
        raise KraftyError(f"KRAFTY_RETRY_HOURS is {hours!r}, which is no number.") from None
