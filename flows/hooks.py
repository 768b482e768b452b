"""What surrounds each refresh: no secret reaches Prefect, and its end reaches the operator."""

import os
from collections.abc import Callable
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, ParamSpec, TypeVar

from prefect import Flow
from prefect.client.schemas.objects import FlowRun, State

from krafty_lib import defaults
from krafty_lib.errors import explain
from krafty_lib.fao.locations import storable
from krafty_lib.flows.notices import deliver
from krafty_lib.pipeline.processes import exit_with_parent
from krafty_lib.text.progress import say
from krafty_lib.warehouse.state.folder import StateFolder
from krafty_lib.warehouse.state.outbox import Notice, Outbox

SERVE_PID_VARIABLE = "_KRAFTY_SERVE_PID"
# The refresh's parameters that take paths or URLs.
LOCATION_PARAMETERS = ("source", "production")
_REPORTED = "_krafty_reported"

P = ParamSpec("P")
R = TypeVar("R")


class RedactingFlow(Flow[P, R]):
    """Runs with its sources' whole addresses, but shows Prefect no password or token."""

    def __init__(self, function: Callable[P, R], **options: Any) -> None:
        super().__init__(function, **options)
        self._given_options = options

    def serialize_parameters(self, parameters: dict[str, Any]) -> dict[str, Any]:
        shown = super().serialize_parameters(parameters)
        for name in LOCATION_PARAMETERS:
            match shown.get(name):
                case str(location):
                    shown[name] = storable(location)
                case list(locations):
                    shown[name] = [storable(str(location)) for location in locations]
        return shown

    def with_options(self, **options: Any) -> "RedactingFlow[P, R]":
        """Prefect's own would return a plain Flow."""
        changes = {name: value for name, value in options.items() if value is not None}
        return RedactingFlow(self.fn, **self._given_options | changes)


def watched_flow(**options: Any) -> Callable[[Callable[P, R]], Flow[P, R]]:
    """Prefect's `@flow`, for a function that takes `db` and returns a RefreshResult."""
    return lambda function: RedactingFlow(
        function,
        on_running=[prepare_run],
        on_completion=[tell_of_success],
        on_failure=[tell_of_failure],
        on_crashed=[tell_of_failure],
        **options,
    )


def prepare_run(flow: Flow[..., Any], flow_run: FlowRun, state: State[Any]) -> None:
    if serve := os.environ.get(SERVE_PID_VARIABLE):
        exit_with_parent(int(serve))
    post_crashes(_state_of(flow_run))


def tell_of_success(flow: Flow[..., Any], flow_run: FlowRun, state: State[Any]) -> None:
    result: Any = state.result()
    if SERVE_PID_VARIABLE in os.environ:
        print(f"{_now()}  {result.summary}", flush=True)
    deliver(Outbox(_state_of(flow_run)))


def tell_of_failure(flow: Flow[..., Any], flow_run: FlowRun, state: State[Any]) -> None:
    """For a run that was killed, this is called by the `serve` or worker that started it."""
    error = None if state.data is None else state.result(raise_on_failure=False)
    if isinstance(error, BaseException):
        cause = explain(error)
        setattr(error, _REPORTED, True)
    else:
        cause = f"The refresh was stopped before it finished. {state.message}"
    if SERVE_PID_VARIABLE in os.environ:
        say(f"{_now()}  The refresh failed. {cause}")
    report_failure(_state_of(flow_run), cause)


def was_reported(error: BaseException) -> bool:
    """Hooks see no failure that Prefect's server couldn't be told of."""
    return hasattr(error, _REPORTED)


def report_failure(state: StateFolder, cause: str) -> None:
    state.record("failure", cause)
    deliver(Outbox(state), Notice("failure", cause))


def post_crashes(state: StateFolder) -> None:
    """A process that was killed could tell nobody, so the next one does."""
    for crash in state.file_abandoned():
        Outbox(state).post("failure", f"{crash.message} It had started at {crash.at:%F %R} UTC.")


def _state_of(flow_run: FlowRun) -> StateFolder:
    return StateFolder(Path(flow_run.parameters.get("db", defaults.DB)))


def _now() -> str:
    return f"{datetime.now(UTC):%F %R} UTC"
