"""The noise-floor rule: cut the scree where it sinks to what overlap and mislabelling explain.

Rows stray into a wrong cell in two ways. Clusters of features overlap, which their likelihoods
account for. Or a view is simply wrong about some rows, at a rate that has to be fitted.
"""

from dataclasses import dataclass
from math import log
from typing import Self

import numpy as np

from krafty_lib.method.arrays import Floats, Ints, Matrix, softmax
from krafty_lib.method.mixture.cell_model import MOST_CELLS, CellModel, Evidence
from krafty_lib.method.views.clustered_views import ClusteredViews

MAX_ITERATIONS = 300
TOLERANCE = 2e-6
# A cut for mislabelling must be at a visible step: by this ratio, and this many standard errors.
STEP_RATIO = 2.0
STEP_ERRORS = 1.5
# The cells below it must be too small for small clusters: the logarithms of their ratios to the
# last one kept must sum to this. A nearly full table has too few empty cells to tell by likelihood.
LEAST_DEPTH = 4.0
# A rate costs more than half a cell, so that two views never explain away one lone cell.
RATE_PRICE = 0.75


@dataclass(frozen=True)
class CellScree:
    """Every occupied cell by falling size, and the rows on which that was judged."""

    cells: Ints
    sizes: Floats  # in rows
    evidence: Evidence
    weights: Floats  # in rows too
    is_fitted: bool  # otherwise the sizes are counted, and the evidence is the cells themselves

    @classmethod
    def counted(cls, clustered: ClusteredViews) -> Self:
        """The scree of the views' hard labels."""
        table, n_rows = clustered.table, clustered.views.n_complete
        # Weights are relative, unless they are the counts of a table with one row per cell.
        is_tally = len(table) == n_rows and not (table.sizes % 1).any()
        sizes = table.sizes if is_tally else table.sizes * (n_rows / table.sizes.sum())
        # Small cells past the candidates are many and alike, so evenly spaced ones stand for them.
        stride = max(1, len(table) // MOST_CELLS // 2)
        shown = np.r_[: min(len(table), MOST_CELLS), MOST_CELLS : len(table) : stride]
        evidence = Evidence(list(table.cells[shown].T), clustered.counts)
        return cls(table.cells, sizes, evidence, np.add.reduceat(sizes, shown), is_fitted=False)

    @classmethod
    def fitted(cls, clustered: ClusteredViews, rows: list[Matrix], weights: Floats) -> Self:
        """The scree of the cells' sizes as EM fits them, which hands overlap back to its source."""
        table, evidence = clustered.table, Evidence.of(clustered.models, rows)
        likelihoods = CellModel.faithful(table.cells, table.sizes).log_likelihoods(evidence)
        shares, _ = _fit_shares(softmax(likelihoods)[0], weights, table.sizes)
        order = np.argsort(-shares, kind="stable")
        return cls(table.cells[order], shares[order] * weights.sum(), evidence, weights, True)

    def top(self, k: int) -> CellModel:
        return CellModel.faithful(self.cells[:k], self.sizes[:k])

    def explained_by(self, model: CellModel) -> CellModel:
        """Fit the rates of mislabelling that would explain the cells which `model` leaves out."""
        if len(model) == len(self.cells) or len(model) > MOST_CELLS:
            return model
        return model.with_mislabelling(self.evidence, self.weights)[0]


def above_floor(scree: CellScree) -> CellModel:
    """Return the model of the cells that stand above the floor: the first K of the scree."""
    n = scree.sizes.sum()
    price = log(max(n, 2))
    if scree.is_fitted:
        best = _above_overlap(scree, price)
        likelihood = float(best.memberships(scree.evidence)[1] @ scree.weights)
    else:
        best = scree.top(len(scree.cells))
        likelihood = float(scree.sizes @ np.log(scree.sizes / n))
    best_score = likelihood - price * len(best)
    n_rates = max(2, sum(count > 1 for count in scree.evidence.counts))
    for k in _steps(scree.sizes[: len(best)]):
        model, likelihood = scree.top(k).with_mislabelling(scree.evidence, scree.weights)
        score = likelihood - price * (k + RATE_PRICE * n_rates)
        if score > best_score and model.is_coherent:
            best, best_score = model, score
    return best


def _above_overlap(scree: CellScree, price: float) -> CellModel:
    """Drop the smallest cell for as long as that costs less log-likelihood than `price`."""
    weights = scree.weights
    likelihoods = softmax(scree.top(len(scree.cells)).log_likelihoods(scree.evidence))[0]
    # Without refitting, one pass prices every cell. Refitting only lowers the loss.
    nested = np.log((likelihoods * scree.sizes[:, None]).cumsum(axis=0)) @ weights
    gains = np.diff(nested - weights.sum() * np.log(scree.sizes.cumsum()), prepend=-np.inf)
    k = int(np.flatnonzero(gains >= price)[-1]) + 1
    shares, likelihood = _fit_shares(likelihoods[:k], weights, scree.sizes[:k])
    while k > 1:
        fewer, lower = _fit_shares(likelihoods[: k - 1], weights, shares[:-1])
        if likelihood - lower >= price:
            break
        k, shares, likelihood = k - 1, fewer, lower
    return CellModel.faithful(scree.cells[:k], shares)


def _fit_shares(likelihoods: Floats, weights: Floats, start: Floats) -> tuple[Floats, float]:
    """EM for the shares of fixed components; also returns the log-likelihood."""
    n = weights.sum()
    shares = start / start.sum()
    for _ in range(MAX_ITERATIONS):
        growth = likelihoods @ (weights / (shares @ likelihoods)) / n
        gain = shares @ (growth - 1) ** 2
        shares = np.maximum(shares * growth, 1e-30)
        if gain < TOLERANCE:
            break
    return shares, float(np.log(shares @ likelihoods) @ weights)


def _steps(sizes: Floats) -> list[int]:
    """The ranks after which the sizes drop visibly, and deep enough."""
    above, below = sizes[:-1][:MOST_CELLS], sizes[1:][:MOST_CELLS]
    drops = (above >= STEP_RATIO * below) & (above - below >= STEP_ERRORS * np.sqrt(above + below))
    ranks = (np.flatnonzero(drops) + 1).tolist()
    return [k for k in ranks if np.log(sizes[k - 1] / sizes[k:]).sum() >= LEAST_DEPTH]
