"""Registers the refresh as a Prefect deployment and runs it."""

import asyncio
import hashlib
import os
import re
from contextlib import suppress
from pathlib import Path
from typing import Any

from prefect import get_client
from prefect.client.schemas.schedules import CronSchedule
from prefect.runner import Runner
from prefect.types.entrypoint import EntrypointType

from krafty_lib import flows
from krafty_lib.errors import KraftyError
from krafty_lib.fao.locations import absolute
from krafty_lib.flows.hooks import SERVE_PID_VARIABLE
from krafty_lib.flows.server import Server
from krafty_lib.progress import say
from krafty_lib.warehouse.secret_urls import withhold_secrets
from krafty_lib.warehouse.state import StateFolder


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
    parameters = _with_absolute_paths(parameters)
    parameters["source"] = list(withhold_secrets(state, parameters["source"]))
    os.environ[SERVE_PID_VARIABLE] = str(os.getpid())
    with state.under_way("serving", cron), suppress(KeyboardInterrupt, SystemExit):
        try:
            asyncio.run(_serve(parameters, cron, server))
        except asyncio.CancelledError:
            server.check()
    say("Stopped. The schedule is paused until `krafty serve` runs again.")


async def _serve(parameters: dict[str, Any], cron: str, server: Server) -> None:
    runner = Runner(name="krafty", limit=1)
    deployment_id = await runner.aadd_flow(
        flows.refresh,
        name=_deployment_name(Path(parameters["db"])),
        cron=cron,
        parameters=parameters,
        entrypoint_type=EntrypointType.MODULE_PATH,
    )
    # A release that came while nothing was serving shouldn't wait for the next check.
    async with get_client() as client:
        await client.create_flow_run_from_deployment(deployment_id)
    print(f"Refreshing {parameters['db']} now, and then at {cron!r} (UTC). Ctrl-C stops this.")
    if server.login_file:
        print(f"Prefect's login is in {server.login_file}")
    print(f"Prefect UI: {server.ui_url}/deployments/deployment/{deployment_id}", flush=True)
    if server.sentinel is not None:
        _stop_when_readable(server.sentinel, runner)
    await runner.start()


def _stop_when_readable(sentinel: int, runner: Runner) -> None:
    """The runner would wait five minutes for the server to come back, which ours never does."""
    loop, serving = asyncio.get_running_loop(), asyncio.current_task()
    assert serving

    def stop() -> None:
        loop.remove_reader(sentinel)
        runner.pause_on_shutdown = False
        serving.cancel()

    loop.add_reader(sentinel, stop)


def _deployment_name(db: Path) -> str:
    """One deployment for each warehouse, and the same one after a restart."""
    place = hashlib.sha256(bytes(db.parent.resolve() / db.name)).hexdigest()[:8]
    return f"{re.sub(r'[^A-Za-z0-9_]+', '-', db.stem)}-{place}"


def _with_absolute_paths(parameters: dict[str, Any]) -> dict[str, Any]:
    """Prefect starts each run in a folder of its own."""
    if cache := os.environ.get("KRAFTY_CACHE_DIR"):
        os.environ["KRAFTY_CACHE_DIR"] = absolute(cache)
    return parameters | {
        "db": absolute(str(parameters["db"])),
        "reports": parameters["reports"] and absolute(str(parameters["reports"])),
        "source": [absolute(location) for location in parameters["source"]],
    }
