"""The ways of clustering that the scoreboard compares, each fed one year after another."""

from collections.abc import Callable, Sequence

import networkx as nx
import numpy as np

from benchmarks.clusters.data import YEARS
from benchmarks.clusters.trials import Follower
from krafty_lib.method.arrays import Floats, Ints, compact
from krafty_lib.trade.default import cluster_jointly, new_tracker
from krafty_lib.trade.fit import fit_years
from krafty_lib.trade.matrix import Recipe, TradeMatrix
from krafty_lib.trade.views import ViewBuilder, yearly_memory

# The baseline has about as many groups as the default recipe finds.
BASELINE_GROUPS = 16


class Default:
    """The default recipe's clusters, without their names."""

    def __init__(self, matrices: Sequence[TradeMatrix]) -> None:
        self._views, self._tracker = ViewBuilder(matrices), new_tracker()

    def __call__(self, matrix: TradeMatrix) -> Ints:
        found = cluster_jointly(self._tracker, self._views.add(matrix))
        return compact(found.ids)


class LouvainWithMemory:
    """Louvain on flows that each country remembers as long as it does in the default recipe."""

    def __init__(self, matrices: Sequence[TradeMatrix]) -> None:
        self._codes = np.unique(np.concatenate([matrix.countries for matrix in matrices]))
        self._remembered = np.zeros((len(self._codes),) * 2)
        self._last_year = -np.inf

    def __call__(self, matrix: TradeMatrix) -> Ints:
        present = np.ix_(*[np.searchsorted(self._codes, matrix.countries)] * 2)
        flows = np.zeros_like(self._remembered)
        flows[present] = matrix.to_dense() + matrix.to_dense().T
        sizes = np.maximum(flows.sum(axis=1), self._remembered.sum(axis=1))
        kept = yearly_memory(sizes)[:, None] ** (matrix.year - self._last_year)
        self._remembered = kept * self._remembered + (1 - kept) * flows
        self._last_year = matrix.year
        return _communities(self._remembered[present], matrix.year)


def top_supplier(matrix: TradeMatrix) -> Ints:
    """Net sellers together, and the others by their top supplier; the rarest are pooled."""
    flows = matrix.to_dense()
    sells, top = flows.sum(axis=1) > flows.sum(axis=0), flows.argmax(axis=0)
    usual = np.argsort(-np.bincount(top[~sells]), kind="stable")[: BASELINE_GROUPS - 2]
    return compact(np.select([sells, np.isin(top, usual)], [-1, top], -2))


def _louvain(matrix: TradeMatrix) -> Ints:
    return _communities(matrix.to_dense(), matrix.year)


def _communities(flows: Floats, year: int) -> Ints:
    labels = np.zeros(len(flows), dtype=np.intp)
    if year in YEARS:
        graph = nx.from_numpy_array(flows + flows.T)
        for label, members in enumerate(nx.community.louvain_communities(graph, seed=0)):
            labels[list(members)] = label
    return labels


def _paper(matrix: TradeMatrix) -> Ints:
    if matrix.year not in YEARS:
        return np.zeros(len(matrix.countries), dtype=np.intp)
    return next(fit_years([matrix], Recipe("paper"))).labels


METHODS: dict[str, Callable[[Sequence[TradeMatrix]], Follower]] = {
    "default": Default,
    "top-supplier": lambda _: top_supplier,
    "paper": lambda _: _paper,
    "louvain": lambda _: _louvain,
    "louvain-memory": LouvainWithMemory,
}
