"""A Prefect server for a child process that ends with its parent, however that ends.

Prefect's own temporary server would outlive a `kill -9`, and takes longer to start.
"""

import asyncio
import gc
import os
import socket
import sqlite3
import threading
from collections.abc import Mapping
from contextlib import AsyncExitStack, closing, suppress
from multiprocessing.connection import Connection
from pathlib import Path

import prefect
from filelock import FileLock
from prefect.settings import get_current_settings

from krafty_lib.flows.settings import export, unset
from krafty_lib.watchdog import exit_with_parent


def run_server(
    listener: socket.socket,
    settings: Mapping[str, str],
    parent: int,
    pipe: Connection,
    is_temporary: bool,
) -> None:
    """Sends `pipe` None once it is serving, or else the reason why it can't."""
    # Out of Ctrl-C's reach, so that the interrupted flow run can still be recorded.
    os.setsid()
    for output in (1, 2):
        os.dup2(os.open(os.devnull, os.O_WRONLY), output)
    starting = threading.Lock()
    exit_with_parent(parent, guard=starting)
    # Starting up allocates a lot and frees next to nothing.
    gc.disable()
    try:
        export(settings)
        asyncio.run(_serve(listener, pipe, starting, is_temporary))
    except Exception as error:
        pipe.send(f"{type(error).__name__}: {error}".splitlines()[0])


def migration_lock() -> FileLock:
    """Two migrations at once would both fail, and one cut short could ruin the database."""
    return FileLock(get_current_settings().home / "krafty-server.lock")


async def _serve(
    listener: socket.socket, pipe: Connection, starting: "threading.Lock", is_temporary: bool
) -> None:
    # Prefect takes half a second to find that there is nothing to migrate.
    migrated = get_current_settings().home / "krafty-server.migrated"
    with suppress(OSError):
        if migrated.read_text() == _schema_version():
            export(unset({"PREFECT_SERVER_DATABASE_MIGRATE_ON_START": "false"}))

    import uvicorn
    from prefect.server.api.server import create_app

    class Server(uvicorn.Server):
        def handle_exit(self, sig: int, frame: object) -> None:
            """A service manager signals every process at once, but the parent needs this last."""

    app = create_app(ephemeral=is_temporary)
    async with AsyncExitStack() as stack:
        with migration_lock(), starting:
            await stack.enter_async_context(app.router.lifespan_context(app))
            if get_current_settings().server.database.migrate_on_start:
                migrated.write_text(_schema_version() or "")
        gc.freeze()
        gc.enable()
        pipe.send(None)
        await Server(uvicorn.Config(app, log_config=None, lifespan="off")).serve([listener])


def _schema_version() -> str | None:
    """Changes with Prefect and with any table of its database, if that is SQLite's."""
    url = get_current_settings().server.database.connection_url
    driver, _, path = (url.get_secret_value() if url else "").partition(":///")
    if driver.startswith("sqlite") and Path(path).is_file():
        with suppress(sqlite3.Error), closing(sqlite3.connect(path)) as con:
            (n_changes,) = con.execute("pragma schema_version").fetchone()
            return f"{prefect.__version__} {path} {n_changes}"
    return None
