"""Weighted k-means with all starts advanced together.

On a few hundred rows scikit-learn's KMeans spends most of its time on set-up, once per start, and
its sums depend on the number of threads.
"""

import numpy as np

from krafty_lib.method.arrays import Floats, Ints, squared_lengths

MAX_ITERATIONS = 50
# Stop when no start lowers its sum of squares by this share.
TOLERANCE = 1e-4


def squared_distances(centres: Floats, points: Floats, lengths: Floats | None = None) -> Floats:
    """Return the squared distances of (..., k, d) centres to (n, d) points as (..., k, n).

    A loop saves time by passing the points' squared `lengths`.
    """
    flat = centres.reshape(-1, centres.shape[-1])
    squares: Floats = (-2 * flat) @ points.T
    squares += squared_lengths(flat)[:, None]
    squares += squared_lengths(points) if lengths is None else lengths
    return np.maximum(squares, 0, out=squares).reshape(*centres.shape[:-1], len(points))


def nearest(centres: Floats, points: Floats) -> Ints:
    labels: Ints = squared_distances(centres, points).argmin(axis=0)
    return labels


def kmeans(
    points: Floats, weights: Floats, k: int, n_init: int, rng: np.random.Generator
) -> Floats:
    """Return the (k, d) centres of the best of `n_init` runs of Lloyd's algorithm."""
    centres, lengths = _spread_seeds(points, weights, k, n_init, rng), squared_lengths(points)
    weighted = np.column_stack([points * weights[:, None], weights])
    previous = np.full(n_init, np.inf)
    moving = np.arange(n_init)
    for _ in range(MAX_ITERATIONS):
        squares = squared_distances(centres[moving], points, lengths)
        least = squares.min(axis=1, keepdims=True)
        members = (squares == least).reshape(-1, len(points)).astype(float)
        sums = (members @ weighted).reshape(len(moving), k, -1)
        sizes = sums[..., -1:]
        centres[moving] = np.divide(sums[..., :-1], sizes, out=centres[moving], where=sizes > 0)
        inertia = least[:, 0] @ weights
        improved = inertia < previous[moving] * (1 - TOLERANCE)
        previous[moving] = inertia
        moving = moving[improved]
        if not moving.size:
            break
    best: Floats = centres[previous.argmin()]
    return best


def _spread_seeds(
    points: Floats, weights: Floats, k: int, n_init: int, rng: np.random.Generator
) -> Floats:
    """Greedy k-means++: each seed is the best of a few drawn by squared distance."""
    starts, lengths = np.arange(n_init), squared_lengths(points)
    chosen = np.empty((n_init, k), dtype=np.intp)
    chosen[:, 0] = _draw(weights[None], n_init, rng)[0]
    gaps = squared_distances(points[chosen[:, 0]], points, lengths)
    for seed in range(1, k):
        trials = _draw(gaps * weights, 2 + int(np.log(k)), rng)
        trial_gaps = np.minimum(squared_distances(points[trials], points, lengths), gaps[:, None])
        best = (trial_gaps @ weights).argmin(axis=1)
        chosen[:, seed], gaps = trials[starts, best], trial_gaps[starts, best]
    return points[chosen]


def _draw(odds: Floats, count: int, rng: np.random.Generator) -> Ints:
    """Draw `count` columns from each row of `odds`."""
    totals = odds.cumsum(axis=1)
    targets = rng.random((len(odds), count, 1)) * totals[:, None, -1:]
    drawn: Ints = (totals[:, None] >= targets).argmax(axis=2)
    return drawn
