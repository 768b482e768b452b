"""The noise-floor rule: cut the scree where it sinks to what overlap and mislabelling explain.

Rows stray into a wrong cell in two ways. Clusters of features overlap, which their likelihoods
account for. Or a view is simply wrong about some rows, at a rate that has to be fitted.
"""

from dataclasses import replace
from math import log

import numpy as np

from krafty_lib.method.arrays import Floats, effective_weights, softmax
from krafty_lib.method.mixture.cells import LEAST_RATE, MOST_CELLS, ByLikelihood
from krafty_lib.method.views.clustered_views import ClusteredViews

# Cells are weighed on this many rows, or fewer if rows times cells would pass the second limit.
SAMPLE_ROWS, SAMPLE_ENTRIES = 20_000, 2_000_000
MAX_ITERATIONS, TOLERANCE = 300, 2e-6
# The rates of mislabelling that are tried. Views that differ more often aren't noisy; they cross.
RATES = (LEAST_RATE, *np.geomspace(0.001, 0.3, 9))
# A cut for mislabelling must be at a visible step: by this ratio, and this many standard errors.
STEP_RATIO, STEP_ERRORS = 2.0, 1.5
# The cells below it must be too small for small clusters: the logarithms of their ratios to the
# last one kept must sum to this. A nearly full table has too few empty cells to tell by likelihood.
LEAST_DEPTH = 4.0


class CellScree:
    """The occupied cells by falling size, with overlap handed back to its source by EM.

    `rows` and `weights` are the sample on which that is judged, and `sizes` are in rows.
    """

    def __init__(self, clustered: ClusteredViews, view_weights: Floats | None = None) -> None:
        views, table = clustered.views, clustered.table
        self._models = clustered.models
        self._view_weights = np.ones(len(views)) if view_weights is None else view_weights
        # Every cell is drawn from alike, so that a rare one keeps all its rows.
        cell_of = table.find([labels[views.distinct.rows] for labels in clustered.labels])
        size = min(SAMPLE_ROWS, SAMPLE_ENTRIES // min(len(table), MOST_CELLS))
        favour = table.sizes[0] / table.sizes[cell_of] if len(table) <= MOST_CELLS else 1.0
        chosen, weights = views.distinct.sample(size, favour)
        self.rows, self.weights = [rows[chosen] for rows in views.rows], effective_weights(weights)
        if not clustered.has_features:
            # Weights are relative, unless they are the counts of a table with one row per cell.
            is_tally = len(table) == views.n_complete and not (table.sizes % 1).any()
            self.weights *= (
                table.sizes.sum() if is_tally else views.n_complete
            ) / self.weights.sum()
        self.cells, self.sizes = table.cells, table.sizes * (self.weights.sum() / table.sizes.sum())
        if len(table) <= MOST_CELLS:
            sizes = self._fitted(self.top(len(table)))[1].sizes
            order = np.argsort(-sizes.round(6), kind="stable")
            self.cells, self.sizes = self.cells[order], sizes[order]

    def top(self, k: int) -> ByLikelihood:
        """The model of the `k` largest cells, in which no view mislabels."""
        return ByLikelihood(self._models, self._view_weights, self.cells[:k], self.sizes[:k])

    def with_mislabelling(self, model: ByLikelihood) -> tuple[float, ByLikelihood]:
        """The log-likelihood and the model, at the rate that best explains the other cells."""
        if len(model) > MOST_CELLS:
            return -np.inf, model
        return max((self._fitted(replace(model, rate=r)) for r in RATES), key=lambda fit: fit[0])

    def above_floor(self) -> ByLikelihood:
        """The model of the first K cells, where each must earn BIC's price."""
        price, k = log(max(self.weights.sum(), 2)), len(self.cells)
        if k > MOST_CELLS:
            likelihood, best = self.sizes @ np.log(self.sizes / self.sizes.sum()), self.top(k)
        else:
            k = int(np.flatnonzero(self._gains() >= price)[-1]) + 1
            likelihood, best = self._fitted(self.top(k))
            while k > 1 and (fewer := self._fitted(self.top(k - 1)))[0] > likelihood - price:
                k, (likelihood, best) = k - 1, fewer
        best_score = likelihood - price * k
        for cut in _steps(self.sizes[:k]):
            likelihood, model = self.with_mislabelling(self.top(cut))
            # The rate costs more than a cell, so that it never explains away one lone cell.
            if (score := likelihood - price * (cut + 1.5)) > best_score:
                best, best_score = model, score
        return best

    def _gains(self) -> Floats:
        """What each cell adds to the larger ones, in one pass. Refitting could only lower that."""
        likelihoods = softmax(self.top(len(self.cells)).log_likelihoods(self.rows))[0]
        nested = (likelihoods * self.sizes[:, None]).cumsum(axis=0) / self.sizes.cumsum()[:, None]
        gains: Floats = np.diff(np.log(nested) @ self.weights, prepend=-np.inf)
        return gains

    def _fitted(self, model: ByLikelihood) -> tuple[float, ByLikelihood]:
        """EM for the cells' sizes. Returns the log-likelihood too."""
        likelihoods, scales = softmax(model.log_likelihoods(self.rows))
        n, shares = self.weights.sum(), model.sizes / model.sizes.sum()
        for _ in range(MAX_ITERATIONS):
            growth = likelihoods @ (self.weights / (shares @ likelihoods)) / n
            gain = shares @ (growth - 1) ** 2
            shares = np.maximum(shares * growth, 1e-30)
            if gain < TOLERANCE:
                break
        likelihood = (np.log(shares @ likelihoods) + scales) @ self.weights
        return float(likelihood), replace(model, sizes=shares * n)


def _steps(sizes: Floats) -> list[int]:
    """The ranks after which the sizes drop visibly, and deep enough."""
    above, below = sizes[:-1][:MOST_CELLS], sizes[1:][:MOST_CELLS]
    drops = (above >= STEP_RATIO * below) & (above - below >= STEP_ERRORS * np.sqrt(above + below))
    ranks = (np.flatnonzero(drops) + 1).tolist()
    return [k for k in ranks if np.log(sizes[k - 1] / sizes[k:]).sum() >= LEAST_DEPTH]
