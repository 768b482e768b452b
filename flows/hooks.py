"""What surrounds each refresh: no secret reaches Prefect, and its end reaches the operator."""

import os
from collections.abc import Callable
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Literal, ParamSpec, TypeVar

from prefect import Flow
from prefect.client.schemas.objects import FlowRun, State

from krafty_lib import defaults
from krafty_lib.errors import explain
from krafty_lib.fao.locations import storable
from krafty_lib.progress import say
from krafty_lib.warehouse.state import StateFolder
from krafty_lib.watchdog import exit_with_parent

SERVE_PID_VARIABLE = "_KRAFTY_SERVE_PID"
_REPORTED = "_krafty_reported"

P = ParamSpec("P")
R = TypeVar("R")


class DiscreetFlow(Flow[P, R]):
    """Runs with its sources' whole addresses, but shows Prefect no password or token."""

    def serialize_parameters(self, parameters: dict[str, Any]) -> dict[str, Any]:
        shown = super().serialize_parameters(parameters)
        match shown.get("source"):
            case str(location):
                shown["source"] = storable(location)
            case list(locations):
                shown["source"] = [storable(str(location)) for location in locations]
        return shown

    def with_options(self, **options: Any) -> Flow[P, R]:
        changed = super().with_options(**options)
        changed.__class__ = DiscreetFlow  # Prefect makes a plain Flow.
        return changed


def watched_flow(**options: Any) -> Callable[[Callable[P, R]], Flow[P, R]]:
    """Prefect's `@flow`, for a function that takes `db` and returns a RefreshResult."""
    return lambda function: DiscreetFlow(
        function,
        on_running=[end_with_serve],
        on_completion=[tell_of_success],
        on_failure=[tell_of_failure],
        on_crashed=[tell_of_failure],
        **options,
    )


def end_with_serve(flow: Flow[..., Any], flow_run: FlowRun, state: State[Any]) -> None:
    if serve := os.environ.get(SERVE_PID_VARIABLE):
        exit_with_parent(int(serve))


def tell_of_success(flow: Flow[..., Any], flow_run: FlowRun, state: State[Any]) -> None:
    result: Any = state.result()
    if SERVE_PID_VARIABLE in os.environ:
        print(f"{_now()}  {result.summary}", flush=True)
    if result.is_new_source:
        _notify("release", _warehouse_of(flow_run), result.summary)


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
    report_failure(_warehouse_of(flow_run), cause)


def was_reported(error: BaseException) -> bool:
    """Hooks see no failure that Prefect's server couldn't be told of."""
    return hasattr(error, _REPORTED)


def report_failure(db: Path, cause: str) -> None:
    StateFolder(db).record("failure", cause)
    _notify("failure", db, cause)


def _notify(event: Literal["failure", "release"], db: Path, body: str) -> None:
    if os.environ.get("KRAFTY_NOTIFY"):
        from krafty_lib.flows.notices import Notice, send

        send(Notice(event, StateFolder(db).db, body))


def _warehouse_of(flow_run: FlowRun) -> Path:
    return Path(flow_run.parameters.get("db", defaults.DB))


def _now() -> str:
    return f"{datetime.now(UTC):%Y-%m-%d %H:%M} UTC"
