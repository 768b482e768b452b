"""Registers the refresh as a Prefect deployment and runs it."""

import hashlib
import os
import re
import signal
import threading
from contextlib import suppress
from contextvars import copy_context
from pathlib import Path
from time import monotonic
from typing import Any, cast
from uuid import UUID

from prefect import get_client, serve
from prefect.client.schemas.filters import DeploymentFilter, FlowRunFilter
from prefect.client.schemas.schedules import CronSchedule
from prefect.deployments.runner import RunnerDeployment
from prefect.types.entrypoint import EntrypointType

from krafty_lib import flows
from krafty_lib.errors import KraftyError
from krafty_lib.fao.locations import absolute
from krafty_lib.flows.hooks import LOCATION_PARAMETERS, SERVE_PID_VARIABLE, post_crashes
from krafty_lib.flows.notices import deliver
from krafty_lib.flows.server import Server
from krafty_lib.text.progress import say
from krafty_lib.warehouse.state.folder import StateFolder
from krafty_lib.warehouse.state.outbox import Outbox
from krafty_lib.warehouse.state.secret_urls import withhold_secrets

# The next refresh may be a month away, which is too long for a notice to wait.
SECONDS_BETWEEN_DELIVERIES = 900


def check_cron(cron: str) -> None:
    try:
        CronSchedule(cron=cron)
    except ValueError:
        raise KraftyError(
            f"{cron!r} is no cron expression. Give minute, hour, day, month and weekday, "
            "such as '0 6 1 * *' for 06:00 UTC on the first of each month."
        ) from None


def serve_refreshes(parameters: dict[str, Any], cron: str, server: Server) -> None:
    state = StateFolder(parameters["db"])
    parameters = _for_any_folder(parameters, state)
    os.environ[SERVE_PID_VARIABLE] = str(os.getpid())
    post_crashes(state)
    with state.under_way("serving", cron), suppress(KeyboardInterrupt, SystemExit):
        deployment = flows.refresh.to_deployment(
            _deployment_name(Path(parameters["db"])),
            cron=cron,
            # It would let in an older release or another source at any later time.
            parameters=parameters | {"replace": False},
            entrypoint_type=EntrypointType.MODULE_PATH,
        )
        assert isinstance(deployment, RunnerDeployment)
        deployment_id = cast(UUID, deployment.apply())
        _start_afresh(deployment_id, parameters)

        print(f"Refreshing {parameters['db']} now, and then at {cron!r} (UTC). Ctrl-C stops this.")
        if server.login_file:
            print(f"Prefect's login is in {server.login_file}")
        print(f"Prefect UI: {server.ui_url}/deployments/deployment/{deployment_id}", flush=True)
        _serve(deployment, server, state)
    say("Stopped. The schedule is paused until `krafty serve` runs again.")


def _serve(deployment: RunnerDeployment, server: Server, state: StateFolder) -> None:
    has_stopped = threading.Event()

    def watch() -> None:
        next_delivery = monotonic() + SECONDS_BETWEEN_DELIVERIES
        while not has_stopped.wait(1):
            if server.has_died():
                # Prefect would wait five minutes for it to come back, which ours never does.
                os.kill(os.getpid(), signal.SIGTERM)
                return
            if monotonic() > next_delivery and not state.running():
                deliver(Outbox(state))
                next_delivery = monotonic() + SECONDS_BETWEEN_DELIVERIES

    threading.Thread(target=copy_context().run, args=(watch,), daemon=True).start()
    # A server of our own ends with us, and so schedules nothing meanwhile.
    is_users_server = server.process is None
    try:
        serve(deployment, limit=1, pause_on_shutdown=is_users_server, print_starting_message=False)
    finally:
        has_stopped.set()
        if server.has_died():
            server.check()


def _start_afresh(deployment_id: UUID, parameters: dict[str, Any]) -> None:
    """Put one run, now, in place of those that wait with the options of an earlier `serve`."""
    ours = DeploymentFilter.model_validate({"id": {"any_": [deployment_id]}})
    waiting = FlowRunFilter.model_validate({"state": {"type": {"any_": ["SCHEDULED"]}}})
    with get_client(sync_client=True) as client:
        while runs := client.read_flow_runs(deployment_filter=ours, flow_run_filter=waiting):
            for run in runs:
                client.delete_flow_run(run.id)
        client.create_flow_run_from_deployment(deployment_id, parameters=parameters)


def _deployment_name(db: Path) -> str:
    """One deployment for each warehouse, and the same one after a restart."""
    place = hashlib.sha256(bytes(db.parent.resolve() / db.name)).hexdigest()[:8]
    return f"{re.sub(r'[^A-Za-z0-9_]+', '-', db.stem)}-{place}"


def _for_any_folder(parameters: dict[str, Any], state: StateFolder) -> dict[str, Any]:
    """Prefect starts each run in a folder of its own, and shows its parameters."""
    if cache := os.environ.get("KRAFTY_CACHE_DIR"):
        os.environ["KRAFTY_CACHE_DIR"] = absolute(cache)

    def portable(given: object) -> object:
        if isinstance(given, list | tuple):
            return list(map(portable, given))
        return given and withhold_secrets(state, [absolute(str(given))])[0]

    names = {"db", "reports", *LOCATION_PARAMETERS}
    return {name: portable(value) if name in names else value for name, value in parameters.items()}
