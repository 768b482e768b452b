"""Prefect flows and the schedule: `from krafty_lib.flows import refresh, compare`."""

import os
from importlib import import_module
from typing import TYPE_CHECKING, Any

# Prefect reads this as it is imported.
os.environ.setdefault("DO_NOT_TRACK", "1")

from krafty_lib.flows.settings import apply_defaults

if TYPE_CHECKING:
    from krafty_lib.flows.compare_flow import compare
    from krafty_lib.flows.refresh_flow import refresh

__all__ = ["compare", "refresh"]

apply_defaults()


def __getattr__(name: str) -> Any:
    # On demand, so that a server can be starting while the flows are imported.
    if name in __all__:
        return getattr(import_module(f"{__name__}.{name}_flow"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
