"""The Prefect settings that krafty runs with, wherever the user has chosen none."""

import atexit
import os
from collections.abc import Mapping
from contextlib import ExitStack, suppress
from functools import cache

import prefect.settings
from prefect.settings import Settings, temporary_settings

DEFAULTS = {
    "PREFECT_SERVER_ANALYTICS_ENABLED": "false",
    # A custom profile turns the temporary server off, and a fresh install needs over 20 s for it.
    "PREFECT_SERVER_EPHEMERAL_ENABLED": "true",
    "PREFECT_SERVER_EPHEMERAL_STARTUP_TIMEOUT_SECONDS": "300",
    # The server prints tracebacks when it is stopped while it records tasks.
    "PREFECT_SERVER_LOGGING_LEVEL": "CRITICAL",
}
_UNTIL_EXIT = ExitStack()


def unset(defaults: Mapping[str, str]) -> dict[str, str]:
    """Those that the user's environment, profile and prefect.toml say nothing about."""
    return {name: value for name, value in defaults.items() if name not in _chosen()}


@cache
def _chosen() -> frozenset[str]:
    return frozenset(Settings().to_environment_variables(exclude_unset=True, include_aliases=True))


def apply_defaults() -> None:
    export(unset(DEFAULTS))


def quieten_console() -> None:
    """Keep Prefect's log off the terminal, unless a level was chosen; its server still gets it."""
    if unset({"PREFECT_LOGGING_LEVEL": ""}):
        os.environ.setdefault("PREFECT_LOGGING_HANDLERS_CONSOLE_LEVEL", "CRITICAL")
        export(unset({"PREFECT_INTERNAL_LOGGING_LEVEL": "CRITICAL"}))


def export(settings: Mapping[str, str]) -> None:
    """Set variables for the rest of this process, and for those that it starts.

    Prefect read the environment as it was imported, so it is told as well.
    """
    os.environ.update(settings)
    updates = {
        getattr(prefect.settings, name): value
        for name, value in settings.items()
        if name.startswith("PREFECT_")
    }
    _UNTIL_EXIT.enter_context(temporary_settings(updates))


@atexit.register
def _leave_settings() -> None:
    with suppress(ValueError):  # They were entered in another thread or asyncio task.
        _UNTIL_EXIT.close()
