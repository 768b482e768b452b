"""Gives a process a Prefect server: the user's own, or else one that ends with the process."""

import atexit
import multiprocessing
import os
import socket
import sys
import threading
from collections.abc import Sequence
from dataclasses import dataclass
from http import HTTPStatus
from importlib import import_module
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess
from pathlib import Path

import httpx
from prefect.settings import get_current_settings

from krafty_lib.errors import KraftyError
from krafty_lib.fao.locations import without_secrets
from krafty_lib.flows.login import chosen_login, lasting_login, login_file, new_login
from krafty_lib.flows.server_process import migration_lock, run_server
from krafty_lib.flows.settings import export, unset
from krafty_lib.progress import progress

LOOPBACK = "127.0.0.1"
PREFECT_PORT = 4200

# What a server that lives for one run can do without. Each of these slows its start.
_LEAN = {
    "PREFECT_SERVER_UI_ENABLED": "false",
    "PREFECT_SERVER_REGISTER_BLOCKS_ON_START": "false",
    "PREFECT_SERVER_MEMOIZE_BLOCK_AUTO_REGISTRATION": "false",
    "PREFECT_SERVER_SERVICES_TRIGGERS_ENABLED": "false",
    "PREFECT_SERVER_SERVICES_EVENT_PERSISTER_ENABLED": "false",
}


@dataclass(frozen=True)
class Server:
    ui_url: str | None
    login_file: Path | None = None
    """Set if krafty made up the login."""
    sentinel: int | None = None
    """For krafty's own server, a descriptor that turns readable when it has died."""

    def check(self) -> None:
        """Raises if the server is gone, or doesn't let us in."""
        if self.sentinel is None:
            _check_users_server()
        elif wait([self.sentinel], timeout=0):
            raise KraftyError("The Prefect server that krafty had started died. Run this again.")


def ensure_server(
    *, runs_schedules: bool = False, port: int | None = None, meanwhile: Sequence[str] = ()
) -> Server:
    """A temporary server starts faster, but fires no schedules and has no UI.

    `meanwhile` names modules to import for as long as it is starting.
    """
    settings = get_current_settings()
    if settings.api.url:
        _check_users_server()
        return Server(settings.ui_url)

    is_login_kept = runs_schedules and not chosen_login()
    login = lasting_login() if is_login_kept else chosen_login() or new_login()
    api_path = (settings.server.api.base_path or "/api").rstrip("/")
    with _listen(port, prefers_default=runs_schedules) as listener:
        address = f"http://{LOOPBACK}:{listener.getsockname()[1]}"
        # Prefect's default lets any web page in the user's browser send it requests.
        own = {"PREFECT_SERVER_API_CORS_ALLOWED_ORIGINS": address}
        own |= {"PREFECT_SERVER_UI_API_URL": api_path} if runs_schedules else _LEAN
        logins = dict.fromkeys(["PREFECT_SERVER_API_AUTH_STRING", "PREFECT_API_AUTH_STRING"], login)
        process, pipe = _launch(listener, unset(own) | logins, is_temporary=not runs_schedules)
    with progress("Starting Prefect"):
        _await_start(process, pipe, meanwhile)

    # A proxy can't reach this machine's loopback.
    bypassed = os.environ.get("no_proxy") or os.environ.get("NO_PROXY")
    os.environ["no_proxy"] = ",".join(filter(None, [bypassed, LOOPBACK]))
    ui_url = address + settings.server.ui.serve_base.rstrip("/")
    export({"PREFECT_API_URL": address + api_path, "PREFECT_API_AUTH_STRING": login})
    return Server(ui_url, login_file() if is_login_kept else None, process.sentinel)


def _check_users_server() -> None:
    from prefect import get_client

    url = without_secrets(str(get_current_settings().api.url))
    try:
        with get_client(sync_client=True) as client:
            # Its health check asks for no login.
            client.hello()
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        cause = str(error)
        if isinstance(error, httpx.HTTPStatusError):
            if error.response.status_code in (HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN):
                raise KraftyError(
                    f"The Prefect server at {url} refused the login. Check "
                    "PREFECT_API_AUTH_STRING, or PREFECT_API_KEY for Prefect Cloud."
                ) from None
            cause = f"it answered {error.response.status_code} {error.response.reason_phrase}"
        raise KraftyError(
            f"Can't reach the Prefect server at {url}: {cause}. Start it, or unset "
            "PREFECT_API_URL to let krafty run its own."
        ) from None


def _listen(port: int | None, *, prefers_default: bool) -> socket.socket:
    try:
        return socket.create_server((LOOPBACK, port or (PREFECT_PORT if prefers_default else 0)))
    except OSError as error:
        if port:
            raise KraftyError(f"Can't serve Prefect on port {port}: {error.strerror}") from error
        return socket.create_server((LOOPBACK, 0))


def _launch(
    listener: socket.socket, settings: dict[str, str], *, is_temporary: bool
) -> tuple[BaseProcess, Connection]:
    # A fork has Prefect imported already, which saves a second; with threads it isn't safe.
    can_fork = sys.platform == "linux" and threading.active_count() == 1
    start = (
        multiprocessing.get_context("fork") if can_fork else multiprocessing.get_context("spawn")
    )
    pipe, sender = start.Pipe(duplex=False)
    with sender:
        arguments = listener, settings, os.getpid(), sender, is_temporary
        process = start.Process(target=run_server, args=arguments, daemon=True)
        process.start()
    return process, pipe


def _await_start(process: BaseProcess, pipe: Connection, meanwhile: Sequence[str]) -> None:
    settings = get_current_settings()
    timeout = settings.server.ephemeral.startup_timeout_seconds
    try:
        for module in meanwhile:
            if not pipe.poll():
                import_module(module)
        cause = pipe.recv() if pipe.poll(timeout) else f"it was silent for {timeout} s"
    except EOFError:
        cause = "it was killed"
    except BaseException:
        with migration_lock():
            process.kill()
        raise
    if cause:
        process.kill()
        raise KraftyError(
            f"Prefect's server, which keeps its files in {settings.home}, did not start: {cause}"
        )
    # Prefect's threads send their last logs and task states before Python runs this.
    atexit.register(process.kill)
