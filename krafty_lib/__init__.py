"""Joint clustering through a Khatri-Rao product."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from krafty_lib.method.elbow import elbows
    from krafty_lib.method.estimators import Krafty, Mase
    from krafty_lib.method.fastmap import FastMap
    from krafty_lib.method.product import khatri_rao

__all__ = ["FastMap", "Krafty", "Mase", "elbows", "khatri_rao"]

# scikit-learn takes seconds to import, which the command line shouldn't pay for a query.
_MODULE_OF = {
    "FastMap": "fastmap",
    "Krafty": "estimators",
    "Mase": "estimators",
    "elbows": "elbow",
    "khatri_rao": "product",
}

if not TYPE_CHECKING:  # hidden, or type checkers would accept any misspelt name

    def __getattr__(name: str) -> object:
        if name not in _MODULE_OF:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.method.{_MODULE_OF[name]}"), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
