"""Joint clustering through a Khatri-Rao product."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from krafty_lib.method.distances import clustroids, distortion, edit_distance, mds
    from krafty_lib.method.elbow import elbows
    from krafty_lib.method.estimators import Krafty, Mase
    from krafty_lib.method.fastmap import FastMap
    from krafty_lib.method.graphs import AdjacencyEmbedding
    from krafty_lib.method.product import khatri_rao
    from krafty_lib.method.simulate import make_block_graph, make_labels, make_mixture

__all__ = [
    "AdjacencyEmbedding",
    "FastMap",
    "Krafty",
    "Mase",
    "clustroids",
    "distortion",
    "edit_distance",
    "elbows",
    "khatri_rao",
    "make_block_graph",
    "make_labels",
    "make_mixture",
    "mds",
]

# scikit-learn takes seconds to import, which the command line shouldn't pay for a query.
_MODULE_OF = {
    "AdjacencyEmbedding": "graphs",
    "FastMap": "fastmap",
    "Krafty": "estimators",
    "Mase": "estimators",
    "clustroids": "distances",
    "distortion": "distances",
    "edit_distance": "distances",
    "elbows": "elbow",
    "khatri_rao": "product",
    "make_block_graph": "simulate",
    "make_labels": "simulate",
    "make_mixture": "simulate",
    "mds": "distances",
}

if not TYPE_CHECKING:  # hidden, or type checkers would accept any misspelt name

    def __getattr__(name: str) -> object:
        if name not in _MODULE_OF:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.method.{_MODULE_OF[name]}"), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
