"""Gives a process a Prefect server: the user's own, or else one that ends with the process."""

import atexit
import os
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from http import HTTPStatus
from importlib import import_module
from pathlib import Path

from prefect.settings import get_current_settings

from krafty_lib.errors import KraftyError
from krafty_lib.fao.locations import without_secrets
from krafty_lib.flows import server_process
from krafty_lib.flows.login import chosen_login, lasting_login, login_file, new_login
from krafty_lib.flows.server_process import LOOPBACK
from krafty_lib.flows.settings import export, unset
from krafty_lib.text.progress import progress

PREFECT_PORT = 4200
_ANY_PORT = 0

_SETTINGS = {
    # Prefect's default lets any web page in the user's browser send it requests.
    "PREFECT_SERVER_API_CORS_ALLOWED_ORIGINS": "none",
    # Its log is read only to say why it didn't start.
    "PREFECT_SERVER_LOGGING_LEVEL": "ERROR",
}
# What a server that lives for one run can do without.
_ONE_RUN_OPTIONS = ("--no-ui", "--no-scheduler", "--no-late-runs")
_ONE_RUN_SETTINGS = {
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
    process: "subprocess.Popen[str] | None" = None
    """Set if krafty started the server; it ends when that does."""

    def has_died(self, within: float = 0) -> bool:
        if self.process:
            with suppress(subprocess.TimeoutExpired):
                return self.process.wait(within) is not None
        return False

    def check(self) -> None:
        """Raises if the server is gone, or doesn't let us in."""
        if not self.process:
            _check_users_server()
        elif self.has_died(within=0.5):
            raise KraftyError("The Prefect server that krafty had started died. Run this again.")


def ensure_server(
    *, runs_schedules: bool = False, port: int | None = None, meanwhile: Sequence[str] = ()
) -> Server:
    """Only a server that runs schedules has a UI. `meanwhile` names modules to import."""
    settings = get_current_settings()
    if settings.api.url:
        _check_users_server()
        return Server(settings.ui_url)

    is_login_kept = runs_schedules and not chosen_login()
    login = lasting_login() if is_login_kept else chosen_login() or new_login()
    api_path = (settings.server.api.base_path or "/api").rstrip("/")
    by_purpose = {"PREFECT_SERVER_UI_API_URL": api_path} if runs_schedules else _ONE_RUN_SETTINGS
    defaults = _SETTINGS | by_purpose
    logins = dict.fromkeys(["PREFECT_SERVER_API_AUTH_STRING", "PREFECT_API_AUTH_STRING"], login)
    ports = [port] if port else [PREFECT_PORT, _ANY_PORT] if runs_schedules else [_ANY_PORT]

    process = _launch(ports, () if runs_schedules else _ONE_RUN_OPTIONS, unset(defaults) | logins)
    with progress("Starting Prefect"):
        for module in meanwhile:
            import_module(module)
        address = f"http://{LOOPBACK}:{_await_port(process)}"

    # A proxy can't reach this machine's loopback.
    bypassed = os.environ.get("no_proxy") or os.environ.get("NO_PROXY")
    os.environ["no_proxy"] = ",".join(filter(None, [bypassed, LOOPBACK]))
    export({"PREFECT_API_URL": address + api_path, "PREFECT_API_AUTH_STRING": login})
    ui_url = address + settings.server.ui.serve_base.rstrip("/")
    return Server(ui_url, login_file() if is_login_kept else None, process)


def _launch(
    ports: Sequence[int], options: Sequence[str], settings: dict[str, str]
) -> "subprocess.Popen[str]":
    lock_file = get_current_settings().home / "krafty-server.lock"
    arguments = [server_process.__file__, lock_file, *ports, "--", *options]
    return subprocess.Popen(
        [sys.executable, "-I", *map(str, arguments)],
        env=os.environ | settings,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        text=True,
        # Out of Ctrl-C's reach, so that an interrupted run can still be recorded.
        start_new_session=True,
    )


def _await_port(process: "subprocess.Popen[str]") -> int:
    assert process.stdout
    answer = process.stdout.readline().strip()
    if not answer.isdigit():
        raise KraftyError(
            f"Prefect's server, which keeps its files in {get_current_settings().home}, "
            f"did not start: {answer or 'it was killed'}"
        )
    # This closes its input and waits. Prefect's threads send their last logs before that.
    atexit.register(process.communicate)
    return int(answer)


def _check_users_server() -> None:
    from prefect import get_client
    from prefect.exceptions import PrefectHTTPStatusError

    url = without_secrets(str(get_current_settings().api.url)).removesuffix("/...")
    try:
        with get_client(sync_client=True) as client:
            # Its health check asks for no login.
            client.hello()
        return
    except PrefectHTTPStatusError as error:
        if error.response.status_code in (HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN):
            raise KraftyError(
                f"The Prefect server at {url} refused the login. Check "
                "PREFECT_API_AUTH_STRING, or PREFECT_API_KEY for Prefect Cloud."
            ) from None
        cause = f"it answered {error.response.status_code} {error.response.reason_phrase}"
    except Exception as error:  # those of whichever HTTP library Prefect uses
        cause = str(error)
    raise KraftyError(
        f"Can't reach the Prefect server at {url}: {cause}. Start it, or unset "
        "PREFECT_API_URL to let krafty run its own."
    )
