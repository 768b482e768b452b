"""How long Prefect goes on trying a task that needs the network."""

from itertools import chain, repeat
from time import monotonic
from typing import Any, ParamSpec, TypeVar

from prefect import Task
from prefect.client.schemas.objects import State, TaskRun
from prefect.runtime import deployment

from krafty_lib.errors import RetryableError
from krafty_lib.fao.transport import chosen_retry_seconds
from krafty_lib.text.progress import say

# Outlasts a night's maintenance, and ends well before a daily schedule's next run.
HOURS_ON_A_SCHEDULE = 8
# Prefect repeats the last.
DELAYS_SECONDS = (2.0, 30.0, 120.0, 600.0)

P = ParamSpec("P")
R = TypeVar("R")


def with_network_retries(task: Task[P, R]) -> Task[P, R]:
    """The task, retried for hours after failures that may pass, unless somebody is waiting."""
    seconds = chosen_retry_seconds()
    if seconds is None:
        seconds = HOURS_ON_A_SCHEDULE * 3600 if deployment.id else 0
    deadline, delays = monotonic() + seconds, chain(DELAYS_SECONDS, repeat(DELAYS_SECONDS[-1]))

    def is_worth_retrying(task: Task[..., Any], run: TaskRun, state: State[Any]) -> bool:
        error, delay = state.result(raise_on_failure=False), next(delays)
        if not isinstance(error, RetryableError) or monotonic() + delay > deadline:
            return False
        say(f"Trying again in {delay:g} s. {error}")
        return True

    return task.with_options(
        retries=len(DELAYS_SECONDS) + int(seconds / DELAYS_SECONDS[-1]),
        retry_delay_seconds=list(DELAYS_SECONDS),
        retry_condition_fn=is_worth_retrying,
    )
