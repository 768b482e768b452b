"""One view's clusters: a mixture of round normals with one variance, counted by BIC.

scikit-learn's GaussianMixture has no such model, and takes no weights.
"""

from math import log

import numpy as np

from krafty_lib.method.arrays import Floats, Ints, effective_weights, indicators, softmax
from krafty_lib.method.core.kmeans import kmeans, squared_distances
from krafty_lib.method.core.product import JointSpace
from krafty_lib.method.core.ward import ward
from krafty_lib.method.results import Settings
from krafty_lib.method.svd import Projection
from krafty_lib.method.views.clustered_views import Clusters
from krafty_lib.method.views.preparation import PreparedView

SAMPLE_ROWS = 3000
# The view is cut into this many pieces, whose mergers are where EM starts. That finds the small
# clusters which k-means overlooks, and is the most that are found unaided.
PIECES = 32
ROWS_PER_PIECE = 3
# The search ends after this many counts in a row that don't improve on the best.
PATIENCE = 2
MAX_ITERATIONS = 100
# EM stops at this gain in log-likelihood per row.
TOLERANCE = 3e-4


def fit_view(view: PreparedView, axes: Projection, k: int | None, settings: Settings) -> Clusters:
    """Fit `k` clusters to a view of features, or as many as it shows."""
    rows, weights = view.sample(max(SAMPLE_ROWS, k or 0))
    points, weights = axes(rows), effective_weights(weights)
    if k is None and view.is_free_of_noise:
        return Clusters.of_labels(axes, points, np.arange(len(points)), weights)
    space, rng = JointSpace(points), settings.new_rng()
    n_pieces = max(k or 1, min(PIECES, len(points) // ROWS_PER_PIECE))
    piece_of = kmeans(space, weights, n_pieces, 1, rng)
    pieces = Clusters.of_members(axes, points, indicators(piece_of) * weights).centres

    def from_pieces(count: int) -> tuple[float, Clusters]:
        merged = ward(pieces, indicators(piece_of) @ weights, min(count, len(pieces)))
        return _converged(axes, points, weights, merged[piece_of])

    if k is not None:
        plain = _converged(axes, points, weights, kmeans(space, weights, k, settings.n_init, rng))
        return max(plain, from_pieces(k), key=lambda fit: fit[0])[1]
    best_score, best = from_pieces(1)
    for count in range(2, len(pieces) + 1):
        if count > len(best) + PATIENCE:
            break
        best_score, best = max((best_score, best), from_pieces(count), key=lambda fit: fit[0])
    return best


def _converged(
    axes: Projection, points: Floats, weights: Floats, start: Ints
) -> tuple[float, Clusters]:
    """Run EM from some labels. Returns the log-likelihood less BIC's price, and the clusters."""
    n, d = weights.sum(), points.shape[1]
    members, likelihood = indicators(start) * weights, -np.inf
    for _ in range(MAX_ITERATIONS):
        members = members[np.argsort(-members.sum(axis=1), kind="stable")]
        clusters = Clusters.of_members(axes, points, members)
        scores = squared_distances(clusters.centres, points) / (-2 * clusters.variance)
        chances, totals = softmax(scores + np.log(members.sum(axis=1) / n)[:, None])
        before, likelihood = likelihood, totals @ weights - n * d / 2 * log(clusters.variance)
        members = chances * weights
        if likelihood - before < TOLERANCE * n:
            break
    return likelihood - len(clusters) * (d + 1) * log(n) / 2, clusters
