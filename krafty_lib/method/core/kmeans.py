"""Weighted k-means, with many runs advanced together in one array.

scikit-learn's KMeans takes no Gram matrix and no cost for moving, and on a few hundred rows it
spends most of its time on setting up each start.
"""

import numpy as np

from krafty_lib.method.arrays import Floats, Ints, compact, squared_lengths
from krafty_lib.method.core.product import JointSpace

MAX_ITERATIONS = 30


def kmeans(
    space: JointSpace, weights: Floats, k: int, n_init: int, rng: np.random.Generator
) -> Ints:
    """The best of `n_init` runs, as labels from 0. There are fewer than `k` if few rows differ."""
    labels, costs = lloyd(space, weights, _spread_starts(space, weights, k, n_init, rng), k)
    return compact(labels[(costs.min(axis=1) @ weights).argmin()])


def lloyd(
    space: JointSpace, weights: Floats, starts: Ints, k: int, discounts: Floats | None = None
) -> tuple[Ints, Floats]:
    """Lloyd's algorithm from (runs, n) labels under `k`, in which -1 is a row yet to be placed.

    `weights` is (n,) or (runs, n). `discounts`, (k, n) or (runs, k, n), is taken off the squared
    distances. Returns the (runs, n) labels, and the (runs, k, n) costs of each cluster for each
    row, which are infinite for a cluster that has lost all its rows.
    """
    labels, weights = starts.copy(), np.broadcast_to(weights, starts.shape)
    costs = np.empty((len(labels), k, len(space)), space.matrix.dtype)
    moving = np.arange(len(labels))
    for _ in range(MAX_ITERATIONS):
        own = distances_to_means(space, weights[moving], labels[moving], k)
        if discounts is not None:
            own -= discounts if discounts.ndim == 2 else discounts[moving]
        nearest = own.argmin(axis=1)
        has_moved = (nearest != labels[moving]).any(axis=1)
        labels[moving], costs[moving] = nearest, own
        moving = moving[has_moved]
        if not moving.size:
            break
    return labels, costs


def distances_to_means(space: JointSpace, weights: Floats, labels: Ints, k: int) -> Floats:
    """From (..., n) labels and weights, the (..., k, n) squared distances to the means."""
    shares = weights.astype(space.matrix.dtype, copy=False)[..., None, :]
    members = (labels[..., None, :] == np.arange(k)[:, None]) * shares
    masses = members.sum(axis=-1, keepdims=True)
    members /= np.where(masses > 0, masses, 1)
    distances = space.squared_distances(members)
    distances[masses[..., 0] == 0] = np.inf
    return distances


def weighted_means(points: Floats, labels: Ints, weights: Floats) -> Floats:
    """The (k, d) centres of clusters whose labels count from 0 without gaps."""
    sums = np.column_stack([np.bincount(labels, weights * column) for column in points.T])
    return sums / np.bincount(labels, weights)[:, None]


def squared_distances(centres: Floats, points: Floats) -> Floats:
    """From (k, d) centres to (n, d) points, as (k, n)."""
    squares: Floats = (-2 * centres) @ points.T
    squares += squared_lengths(centres)[:, None]
    squares += squared_lengths(points)
    return np.maximum(squares, 0, out=squares)


def _spread_starts(
    space: JointSpace, weights: Floats, k: int, n_init: int, rng: np.random.Generator
) -> Ints:
    """Greedy k-means++: each seed is the best of a few that are drawn by squared distance."""

    def distances_from(rows: Ints) -> Floats:
        products = space.inner_products(rows.ravel()).reshape(*rows.shape, -1)
        squares = space.squared_lengths[rows, None] - 2 * products + space.squared_lengths
        return np.maximum(squares, 0)

    runs, labels = np.arange(n_init), np.zeros((n_init, len(space)), np.intp)
    gaps = distances_from(_draw(weights[None], n_init, rng)[0])
    for label in range(1, k):
        trials = distances_from(_draw(gaps * weights, 2 + int(np.log(k)), rng))
        trials = np.minimum(trials, gaps[:, None])
        best = trials[runs, (trials @ weights).argmin(axis=1)]
        labels[best < gaps], gaps = label, best
    return labels


def _draw(odds: Floats, count: int, rng: np.random.Generator) -> Ints:
    """Draw `count` columns from each row of `odds`."""
    totals = odds.cumsum(axis=1)
    targets = rng.random((len(odds), count, 1)) * totals[:, None, -1:]
    drawn: Ints = (totals[:, None] >= targets).argmax(axis=2)
    return drawn
