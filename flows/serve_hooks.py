"""What a refresh does in addition when `krafty serve` started it, in a process of its own."""

import os
import threading
import time
from datetime import UTC, datetime
from typing import Any

from prefect import Flow
from prefect.client.schemas.objects import FlowRun, State

from krafty_lib.errors import explain
from krafty_lib.progress import say

SERVE_PID_VARIABLE = "_KRAFTY_SERVE_PID"


def exit_with_serve(flow: Flow[..., Any], flow_run: FlowRun, state: State[Any]) -> None:
    """Leave no run behind a `serve` that was killed."""

    def watch(parent: int) -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(1)

    if parent := os.environ.get(SERVE_PID_VARIABLE):
        threading.Thread(target=watch, args=[int(parent)], daemon=True).start()


def print_outcome(flow: Flow[..., Any], flow_run: FlowRun, state: State[Any]) -> None:
    if SERVE_PID_VARIABLE in os.environ:
        outcome = state.result(raise_on_failure=False)
        stamp = f"{datetime.now(UTC):%Y-%m-%d %H:%M} UTC"
        if isinstance(outcome, BaseException):
            say(f"{stamp}  The refresh failed. {explain(outcome)}")
        else:
            print(f"{stamp}  {outcome.summary}", flush=True)
