"""The login of the servers that krafty starts, which any user of the machine could else drive."""

import secrets
from contextlib import suppress
from pathlib import Path

from filelock import FileLock
from prefect.settings import get_current_settings


def chosen_login() -> str | None:
    settings = get_current_settings()
    login = settings.server.api.auth_string or settings.api.auth_string
    return login.get_secret_value() if login else None


def new_login() -> str:
    return f"krafty:{secrets.token_urlsafe(24)}"


def login_file() -> Path:
    return get_current_settings().home / "krafty-login"


def lasting_login() -> str:
    """The same after a restart, so that a browser stays logged in."""
    path = login_file()
    with FileLock(path.with_suffix(".lock")):
        with suppress(FileNotFoundError):
            if login := path.read_text().strip():
                return login
        path.unlink(missing_ok=True)
        path.touch(0o600)
        login = new_login()
        path.write_text(f"{login}\n")
    return login
