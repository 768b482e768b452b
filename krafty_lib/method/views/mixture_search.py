"""Finding one view's mixture: where EM starts, and how many clusters there are if nobody says."""

from dataclasses import dataclass, replace

import numpy as np

from krafty_lib.method.arrays import Floats, Ints, effective_weights, indicators, squared_lengths
from krafty_lib.method.views.kmeans import kmeans, nearest, squared_distances
from krafty_lib.method.views.mixture import FINE, ROUGH, Mixture, Scored, converge
from krafty_lib.method.views.valleys import merge_without_valleys

# Past eight the steps widen, since pruning repairs an overshoot.
PIECE_COUNTS = (1, 2, 3, 4, 5, 6, 7, 8, 10, 12, 15, 19, 24, 30, 38, 48, 60, 80)
# At these counts, the search ends if most pieces have no valley between them.
CHECKED_COUNTS = (10, 19, 38)
# Clusters are counted on this many rows, and this many may be added one by one.
SEARCH_ROWS, MOST_GROWN = 2500, 6
# The search ends after this many counts in a row that don't improve on the best.
PATIENCE = 3
# k-means starts for a count that will be pruned: a stuck start only costs one more piece.
FEW_STARTS = 3
ROWS_PER_PIECE = 3
# A new cluster starts from this many neighbours among this many of the worst-fitting rows.
SEED_ROWS = 4
MISFITS = 30
# An outlier lies this many median radii out, and its third neighbour is at least this share of
# that away. More than this share of the rows are no outliers but a wide cluster.
OUTLIER_RADIUS = 3.0
OUTLIER_ISOLATION = 0.6
MOST_OUTLIERS = 0.05
# When clusters are counted, a row at this quantile of the weights or above counts as one.
FULL_ROW = 0.9
# Standard errors within which a mixture's kurtosis passes for normal.
NORMAL_KURTOSIS = 3.0


@dataclass(frozen=True)
class SearchOptions:
    """`is_plain` holds every mixture to soft k-means."""

    n_init: int
    rng: np.random.Generator
    is_plain: bool


def find_mixture(points: Floats, weights: Floats, k: int | None, search: SearchOptions) -> Mixture:
    """Fit `k` clusters, or as many as there are, to points of median radius one."""
    weights = _as_evidence(weights, k)
    inliers = np.delete(np.arange(len(points)), _outliers(points))
    if len(inliers) < (k or 1):
        inliers = np.arange(len(points))
    core = points[inliers], weights[inliers]
    start = _of_unknown_count(*core, search) if k is None else _of_count(*core, k, search)
    return converge(start, points, weights, FINE, shaped=True).mixture


def _as_evidence(weights: Floats, k: int | None) -> Floats:
    if k is None:
        # One heavy or much repeated row isn't a cluster, so no row counts as more than one.
        return np.minimum(weights / np.quantile(weights, FULL_ROW), 1)
    return effective_weights(weights)


def _of_count(points: Floats, weights: Floats, k: int, search: SearchOptions) -> Mixture:
    """k-means splits wide clusters and lumps small ones, so also start with more, and prune."""
    fits = [_from_kmeans(points, weights, k, search.n_init, search).mixture]
    spare = max(2, k // 2)
    if k > 1 and (k + spare) * ROWS_PER_PIECE <= len(points):
        fit = _from_kmeans(points, weights, k + spare, FEW_STARTS, search)
        fit = _grown(fit.mixture, points, weights)
        while len(fit.mixture) > k:
            fit = _pruned(fit.mixture, points, weights, shaped=True)
        fits.append(fit.mixture)
    shaped = [converge(fit, points, weights, ROUGH, shaped=True) for fit in fits]
    return max(shaped, key=lambda fit: fit.score).mixture


def _of_unknown_count(points: Floats, weights: Floats, search: SearchOptions) -> Mixture:
    """BIC finds how many round pieces describe the view, and pieces of one cluster then merge."""
    few = points[:SEARCH_ROWS], weights[:SEARCH_ROWS]
    mixture = _merged(_pieces(*few, search), *few)
    if len(points) <= SEARCH_ROWS:
        return mixture
    best = converge(mixture, points, weights, ROUGH)
    # A rare cluster may show only among all the rows.
    while len(best.mixture) < PIECE_COUNTS[-1]:
        more = _grown(best.mixture, points, weights)
        if more.score <= best.score or _n_groups(more, points, weights) <= len(best.mixture):
            break
        best = more
    return best.mixture


def _pieces(points: Floats, weights: Floats, search: SearchOptions) -> Mixture:
    """The round mixture of best BIC: try rising counts, then add and drop single pieces."""
    best, misses = _from_kmeans(points, weights, 1, 1, search), 0
    for k in PIECE_COUNTS[1:]:
        if misses == PATIENCE or k * ROWS_PER_PIECE > len(points):
            break
        fit = _from_kmeans(points, weights, k, FEW_STARTS, search)
        best, misses = (fit, 0) if fit.score > best.score else (best, misses + 1)
        if k in CHECKED_COUNTS and best is fit and 2 * _n_groups(fit, points, weights) <= k + 1:
            return fit.mixture  # more pieces would only tile the same groups more finely
    for _ in range(min(MOST_GROWN, len(points) // ROWS_PER_PIECE - len(best.mixture))):
        if (more := _grown(best.mixture, points, weights)).score <= best.score:
            break
        best = more
    while len(best.mixture) > 1:
        if (fewer := _pruned(best.mixture, points, weights)).score < best.score:
            break
        best = fewer
    return best.mixture


def _groups(pieces: Mixture, points: Floats, weights: Floats) -> Ints:
    return merge_without_valleys(points, weights, pieces.labels(pieces.distances(points)))


def _n_groups(fit: Scored, points: Floats, weights: Floats) -> int:
    return int(_groups(fit.mixture, points, weights).max()) + 1


def _merged(pieces: Mixture, points: Floats, weights: Floats) -> Mixture:
    """Join the pieces that no valley parts."""
    labels = _groups(pieces, points, weights)
    if labels.max() + 1 == len(pieces):
        return pieces
    merged = Mixture.of_groups(points, indicators(labels) * weights, pieces.is_plain)
    if len(pieces) > points.shape[1]:  # enough round pieces tile any cloud
        return merged
    # Round normal clusters can be told apart even where they overlap too much to leave a valley.
    fit = converge(pieces, points, weights, FINE, shaped=True)
    if not _is_round_and_normal(fit.mixture, points, weights):
        return merged
    rival = converge(merged, points, weights, FINE, shaped=True)
    return max(rival, fit, key=lambda fit: fit.score).mixture


def _from_kmeans(
    points: Floats, weights: Floats, k: int, n_init: int, search: SearchOptions
) -> Scored:
    labels = nearest(kmeans(points, weights, k, n_init, search.rng), points)
    start = Mixture.of_groups(points, indicators(labels, k) * weights, search.is_plain)
    return converge(start, points, weights, ROUGH)


def _grown(mixture: Mixture, points: Floats, weights: Floats) -> Scored:
    """Refit with one more cluster, where ill-fitting rows lie thickest: k-means overlooks those."""
    likelihoods = mixture.memberships(mixture.distances(points))[1]
    misfits = points[np.argsort(likelihoods, kind="stable")[:MISFITS]]
    squares = squared_distances(misfits, misfits)
    neighbours = np.argsort(squares, axis=1, kind="stable")[:, :SEED_ROWS]
    thickest = neighbours[np.take_along_axis(squares, neighbours, axis=1).sum(axis=1).argmin()]
    more = replace(
        mixture,
        shares=np.append(mixture.shares, SEED_ROWS / len(points)) / (1 + SEED_ROWS / len(points)),
        centres=np.vstack([mixture.centres, misfits[thickest].mean(axis=0)]),
        variances=np.append(mixture.variances, mixture.variances @ mixture.shares),
    )
    return converge(more, points, weights, ROUGH)


def _pruned(mixture: Mixture, points: Floats, weights: Floats, *, shaped: bool = False) -> Scored:
    """Refit without the cluster whose rows the others explain best."""
    members, _ = mixture.memberships(mixture.distances(points))
    others = np.maximum(1 - members, 1e-12)
    owners = members.argmax(axis=0)
    rest = np.where(indicators(owners, len(mixture)), 0, members).sum(axis=0)
    others[owners, np.arange(len(points))] = rest  # exact where 1 - members rounds to zero
    losses = weights.sum() * np.log1p(1e-12 - mixture.shares) - np.log(others) @ weights
    fewer = mixture.select(np.delete(np.arange(len(mixture)), losses.argmin()))
    return converge(fewer, points, weights, ROUGH, shaped=shaped)


def _is_round_and_normal(mixture: Mixture, points: Floats, weights: Floats) -> bool:
    """Mardia's test of kurtosis, which flat, skewed and heavy-tailed clusters fail."""
    if mixture.whitening is not None:
        return False
    n, d = weights.sum(), points.shape[1]
    distances = mixture.distances(points)
    members = mixture.memberships(distances)[0] * weights / n
    kurtosis = np.vdot(members, distances**2) / np.vdot(members, distances) ** 2 * d / (d + 2)
    return bool(abs(kurtosis - 1) < NORMAL_KURTOSIS * np.sqrt(8 / (d * (d + 2) * n)))


def _outliers(points: Floats) -> Ints:
    """Far, isolated rows. Left in, they would earn a wide cluster at a true one's expense."""
    radii = squared_lengths(points)
    far = np.flatnonzero(radii > OUTLIER_RADIUS**2)
    if not 0 < len(far) <= MOST_OUTLIERS * len(points):
        return far[:0]
    third = np.partition(squared_distances(points[far], points), 3, axis=1)[:, 3]
    return np.compress(third > OUTLIER_ISOLATION**2 * radii[far], far)
