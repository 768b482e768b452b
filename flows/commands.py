"""Runs the flows for the command line: quietly, and with a server whether or not one is set up."""

from contextlib import ExitStack
from typing import TYPE_CHECKING, Any

from krafty_lib import flows
from krafty_lib.errors import KraftyError
from krafty_lib.flows.server import prefect_server
from krafty_lib.flows.settings import quieten_console
from krafty_lib.warehouse.state import StateFolder

if TYPE_CHECKING:
    from krafty_lib.pipeline.outcome import RefreshResult
    from krafty_lib.report.publish import ChangeReport


def run_refresh(parameters: dict[str, Any]) -> "RefreshResult":
    quieten_console()
    with ExitStack() as stack:
        try:
            stack.enter_context(prefect_server())
        except KraftyError as error:
            # Under cron, `krafty status` may be the only place where anyone sees this.
            StateFolder(parameters["db"]).record("failure", str(error))
            raise
        result: RefreshResult = flows.refresh(**parameters)
    return result


def run_compare(from_year: int, to_year: int, **parameters: Any) -> "list[ChangeReport]":
    quieten_console()
    with prefect_server():
        drawn: list[ChangeReport] = flows.compare(from_year, to_year, **parameters)
    return drawn


def run_schedule(parameters: dict[str, Any], cron: str, port: int | None) -> None:
    quieten_console()
    from krafty_lib.flows.schedule import check_cron, serve_refreshes

    check_cron(cron)
    with prefect_server(runs_schedules=True, port=port):
        serve_refreshes(parameters, cron)
