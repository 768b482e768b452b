"""Gives a command a Prefect server: the user's own, or else one that ends with the command."""

import os
import socket
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from http.client import HTTPConnection, HTTPException
from importlib import import_module
from pathlib import Path
from typing import IO

from prefect.settings import get_current_settings

from krafty_lib.errors import KraftyError
from krafty_lib.flows.settings import unset, using_local_server
from krafty_lib.progress import progress

LOOPBACK = "127.0.0.1"
PREFECT_PORT = 4200


@contextmanager
def prefect_server(*, runs_schedules: bool = False, port: int | None = None) -> Iterator[None]:
    """A temporary server starts faster, but fires no schedules and has no UI."""
    if url := get_current_settings().api.url:
        _check_reachable(url)
        yield
        return

    with _listen(port, prefers_default=runs_schedules) as listener, tempfile.TemporaryFile() as log:
        port = listener.getsockname()[1]
        address = f"http://{LOOPBACK}:{port}"
        with _launch(listener, address, log, runs_schedules=runs_schedules) as server:
            listener.close()
            with progress("Starting Prefect"):
                import_module("krafty_lib.flows.refresh_flow")
                _await_start(server, port, log)
            with using_local_server(LOOPBACK, port):
                try:
                    yield
                finally:
                    _send_last_records()


def _listen(port: int | None, *, prefers_default: bool) -> socket.socket:
    try:
        return socket.create_server((LOOPBACK, port or (PREFECT_PORT if prefers_default else 0)))
    except OSError as error:
        if port:
            raise KraftyError(f"Can't serve Prefect on port {port}: {error.strerror}") from error
        return socket.create_server((LOOPBACK, 0))


def _launch(
    listener: socket.socket, address: str, log: IO[bytes], *, runs_schedules: bool
) -> subprocess.Popen[bytes]:
    settings = unset(
        {
            # Prefect's default lets any web page in the user's browser start runs on it.
            "PREFECT_SERVER_API_CORS_ALLOWED_ORIGINS": address,
            "PREFECT_SERVER_REGISTER_BLOCKS_ON_START": str(runs_schedules),
            "PREFECT_SERVER_UI_ENABLED": str(runs_schedules),
            "PREFECT_SERVER_UI_API_URL": "/api",
        }
    )
    script = Path(__file__).with_name("server_process.py")
    kind = "full" if runs_schedules else "temporary"
    return subprocess.Popen(
        [sys.executable, "-P", script, str(listener.fileno()), kind],
        env=os.environ | settings,
        pass_fds=[listener.fileno()],
        stdin=subprocess.PIPE,
        stdout=log,
        stderr=log,
        # Out of Ctrl-C's reach, so that the interrupted flow run can still be recorded.
        start_new_session=True,
    )


def _await_start(server: subprocess.Popen[bytes], port: int, log: IO[bytes]) -> None:
    settings = get_current_settings()
    connection = HTTPConnection(LOOPBACK, port, settings.server.ephemeral.startup_timeout_seconds)
    try:
        # The socket is already listening, so this waits until the server answers or dies.
        connection.request("GET", "/api/health")
        connection.getresponse()
    except (OSError, HTTPException) as error:
        server.kill()
        log.seek(0)
        lines = log.read().decode(errors="replace").splitlines()
        cause = next((line for line in reversed(lines) if "Error: " in line), error)
        raise KraftyError(
            f"Prefect's server, which keeps its files in {settings.home}, did not start: {cause}"
        ) from error
    finally:
        connection.close()


def _check_reachable(url: str) -> None:
    from prefect import get_client

    with get_client(sync_client=True) as client:
        if error := client.api_healthcheck():
            raise KraftyError(
                f"Can't reach the Prefect server at {url}: {error}. Start it, or unset "
                "PREFECT_API_URL to let krafty run its own."
            )


def _send_last_records() -> None:
    """Left to the interpreter's exit, these would be sent to a server that is gone."""
    from prefect.events.worker import EventsWorker
    from prefect.logging.handlers import APILogWorker

    APILogWorker.drain_all(timeout=5)
    EventsWorker.drain_all(timeout=5)
