"""Runs the flows for the command line: quietly, and with a server whether or not one is set up."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from krafty_lib import flows
from krafty_lib.errors import KraftyError, explain, is_interrupt
from krafty_lib.flows.server import Server, ensure_server
from krafty_lib.flows.settings import quieten_console
from krafty_lib.warehouse.state.folder import StateFolder

if TYPE_CHECKING:
    from krafty_lib.pipeline.report import RefreshResult

_REFRESH_FLOW = "krafty_lib.flows.refresh_flow"


def run_refresh(parameters: dict[str, Any]) -> "RefreshResult":
    quieten_console()
    with _watched_server(parameters["db"], meanwhile=[_REFRESH_FLOW]):
        result: RefreshResult = flows.refresh(**parameters)
    return result


def run_schedule(parameters: dict[str, Any], cron: str, port: int | None) -> None:
    quieten_console()
    from krafty_lib.flows.schedule import check_cron, serve_refreshes

    check_cron(cron)
    options = {"runs_schedules": True, "port": port, "meanwhile": [_REFRESH_FLOW]}
    with _watched_server(parameters["db"], **options) as server:
        serve_refreshes(parameters, cron, server)


@contextmanager
def _server_blamed(server: Server) -> Iterator[None]:
    """Prefect has many errors for a server that went away; put that cause in their place."""
    try:
        yield
    except Exception as error:
        if not (isinstance(error, KraftyError) or is_interrupt(error)):
            server.check()
        raise


@contextmanager
def _watched_server(db: Path, **options: Any) -> Iterator[Server]:
    """Reports a failure that no hook saw, since under cron nobody reads the output."""
    try:
        server = ensure_server(**options)
        from krafty_lib.flows.notices import check_addresses

        check_addresses()
        with _server_blamed(server):
            yield server
    except Exception as error:
        from krafty_lib.flows.hooks import report_failure, was_reported

        if not was_reported(error):
            report_failure(StateFolder(db), explain(error))
        raise
