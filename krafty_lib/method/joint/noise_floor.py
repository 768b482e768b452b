"""The noise-floor rule: cut the scree where it sinks to what mislabelling explains.

Rows stray into a wrong cell in two ways. Clusters of features overlap, which their likelihoods
account for. Or a view is simply wrong about some rows, at a rate that has to be fitted.
"""

from dataclasses import dataclass
from math import log, prod

import numpy as np

from krafty_lib.method.arrays import Floats, Ints, softmax
from krafty_lib.method.joint.cell_model import CellModel, Evidence
from krafty_lib.method.views.clustered_views import ClusteredViews

# Likelihoods are weighed for this many cells at most; past that, views count as hard labels.
MOST_CELLS = 1000
MAX_ITERATIONS = 300
TOLERANCE = 2e-6
# With very many rows, any misfit is significant. A cell must also gain this much per member.
LEAST_GAIN_PER_ROW = 0.05
# A cut for mislabelling must be at a visible step: by this ratio, and this many standard errors.
STEP_RATIO = 2.0
STEP_ERRORS = 1.5
# The cells below it must be too small for small clusters: the logarithms of their ratios to the
# last one kept must sum to this. A nearly full table has too few empty cells to tell by likelihood.
LEAST_DEPTH = 4.0
# Where this share of the cells or less is occupied, the empty ones pin the rates down, and cuts
# are tried without a step if none works, each this much further than the last.
SPARSE_TABLE = 0.1
CUT_RATIO = 1.25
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

    def top(self, k: int) -> CellModel:
        return CellModel.faithful(self.cells[:k], self.sizes[:k])


def counted_scree(views: ClusteredViews) -> CellScree:
    """The scree of the views' hard labels."""
    table = views.table
    total = table.sizes.sum()
    # Weights are relative, unless they are the counts of a table with one row per cell.
    is_tally = len(table) == views.n_rows and not (table.sizes % 1).any()
    sizes = table.sizes if is_tally else table.sizes * (views.n_rows / total)
    # Small cells past the candidates are many and alike, so evenly spaced ones stand for them.
    stride = max(1, len(table) // MOST_CELLS // 2)
    shown = np.r_[: min(len(table), MOST_CELLS), MOST_CELLS : len(table) : stride]
    evidence = Evidence(list(table.cells[shown].T), [len(model) for model in views.models])
    return CellScree(table.cells, sizes, evidence, np.add.reduceat(sizes, shown), is_fitted=False)


def fitted_scree(views: ClusteredViews) -> CellScree:
    """The scree of the cells' sizes as EM fits them, which hands overlap back to its source."""
    table = views.table
    if not views.has_features or len(table) > MOST_CELLS:
        return counted_scree(views)
    rows, weights = views.sample(np.arange(len(table)), width=len(table))
    weights = weights * (views.n_rows / weights.sum())
    evidence = Evidence.of(views.models, rows)
    model = CellModel.faithful(table.cells, table.sizes)
    shares, _ = _fit_shares(softmax(model.log_likelihoods(evidence))[0], weights, model.shares)
    order = np.argsort(-shares, kind="stable")
    return CellScree(
        table.cells[order], shares[order] * views.n_rows, evidence, weights, is_fitted=True
    )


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
    score = likelihood - price * len(best)
    sizes = scree.sizes[: len(best)]
    # Steps come first: with many rows, uneven errors would lure the cut past the plainest one.
    for cuts in (_steps(sizes), _spaced_cuts(sizes) if _is_sparse(scree) else []):
        if model := _best_cut(scree, [k for k in cuts if _is_deep(sizes, k)], price, score):
            return model
    return best


def _best_cut(scree: CellScree, cuts: list[int], price: float, to_beat: float) -> CellModel | None:
    """The cut that mislabelling explains best, if any scores above `to_beat`."""
    n_rates = max(2, sum(count > 1 for count in scree.evidence.counts))
    best = None
    for k in cuts:
        model, likelihood = scree.top(k).with_mislabelling(scree.evidence, scree.weights)
        score = likelihood - price * (k + RATE_PRICE * n_rates)
        if score > to_beat and model.is_coherent:
            best, to_beat = model, score
        elif best and k > 2 * len(best):  # well past a cut that worked, scores only fall
            break
    return best


def _above_overlap(scree: CellScree, price: float) -> CellModel:
    """Drop the smallest cell for as long as that costs less log-likelihood than `price`."""
    k = len(scree.cells)
    weights = scree.weights
    likelihoods = softmax(scree.top(k).log_likelihoods(scree.evidence))[0]
    # A cell's gain is counted in its own rows' weight, so that one heavy stray doesn't make it.
    members = likelihoods * scree.sizes[:, None] / (scree.sizes @ likelihoods)
    units = (members @ weights**2) / (members @ weights)
    needed = np.maximum(price * units, LEAST_GAIN_PER_ROW * scree.sizes)
    # Without refitting, one pass prices every cell. Refitting only lowers the loss.
    nested = np.log((likelihoods * scree.sizes[:, None]).cumsum(axis=0)) @ weights
    gains = np.diff(nested - weights.sum() * np.log(scree.sizes.cumsum()), prepend=-np.inf)
    k = int(np.flatnonzero(gains >= needed)[-1]) + 1
    shares, likelihood = _fit_shares(likelihoods[:k], weights, scree.sizes[:k])
    while k > 1:
        fewer, lower = _fit_shares(likelihoods[: k - 1], weights, shares[:-1])
        if likelihood - lower >= needed[k - 1]:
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
    """The ranks after which the sizes drop visibly."""
    above, below = sizes[:-1][:MOST_CELLS], sizes[1:][:MOST_CELLS]
    steps = (above >= STEP_RATIO * below) & (above - below >= STEP_ERRORS * np.sqrt(above + below))
    return [int(rank) + 1 for rank in np.flatnonzero(steps)]


def _spaced_cuts(sizes: Floats) -> list[int]:
    """Ranks that grow geometrically."""
    repeated = np.count_nonzero(sizes[:-1][:MOST_CELLS] > 2)  # a cluster is more than a row or two
    return sorted({round(CUT_RATIO**power) for power in range(int(log(repeated + 1, CUT_RATIO)))})


def _is_sparse(scree: CellScree) -> bool:
    return len(scree.cells) / prod(scree.evidence.counts) <= SPARSE_TABLE


def _is_deep(sizes: Floats, k: int) -> bool:
    return bool(np.log(sizes[k - 1] / sizes[k:]).sum() >= LEAST_DEPTH)
