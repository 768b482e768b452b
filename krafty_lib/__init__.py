"""Joint clustering through a Khatri-Rao product."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from krafty_lib.method.core.scree import elbows
    from krafty_lib.method.embedding.distances import clustroids, distortion, edit_distance, mds
    from krafty_lib.method.embedding.fastmap import FastMap
    from krafty_lib.method.embedding.graphs import AdjacencyEmbedding
    from krafty_lib.method.estimators import Krafty, Mase
    from krafty_lib.method.khatri_rao import khatri_rao
    from krafty_lib.method.simulate import make_block_graph, make_labels, make_mixture
    from krafty_lib.method.tracking.tracker import KraftyTracker, Snapshot

__all__ = [
    "AdjacencyEmbedding",
    "FastMap",
    "Krafty",
    "KraftyTracker",
    "Mase",
    "Snapshot",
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
_NAMES_IN = {
    "embedding.distances": "clustroids distortion edit_distance mds",
    "embedding.fastmap": "FastMap",
    "embedding.graphs": "AdjacencyEmbedding",
    "estimators": "Krafty Mase",
    "core.scree": "elbows",
    "khatri_rao": "khatri_rao",
    "simulate": "make_block_graph make_labels make_mixture",
    "tracking.tracker": "KraftyTracker Snapshot",
}
_MODULE_OF = {name: module for module, names in _NAMES_IN.items() for name in names.split()}

if not TYPE_CHECKING:  # hidden, or type checkers would accept any misspelt name

    def __getattr__(name: str) -> object:
        if name not in _MODULE_OF:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.method.{_MODULE_OF[name]}"), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
