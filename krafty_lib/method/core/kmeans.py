"""Weighted k-means, with many runs advanced together in one array.

scikit-learn's KMeans takes no Gram matrix and no cost for moving, and on a few hundred rows it
spends most of its time on setting up each start.
"""

import numpy as np

from krafty_lib.method.arrays import Bools, Floats, Ints, compact, squared_lengths
from krafty_lib.method.core.product import JointSpace

MAX_ITERATIONS = 30
# Costs that differ by less than this differ by rounding alone, and the first of them is taken.
TIE = 1e-9
# The distance to a cluster without rows. Infinity would turn weighted sums into NaN.
FAR = 1e30


def kmeans(
    space: JointSpace, weights: Floats, k: int, n_init: int, rng: np.random.Generator
) -> Ints:
    """The best of `n_init` runs, as labels from 0. There are fewer than `k` if few rows differ."""
    square = float(space.squared_lengths.max()) or 1.0  # `TIE` is for points of length about one
    space = JointSpace(space.matrix / (square if space.is_gram else square**0.5), space.is_gram)
    runs = KMeansRuns(space, np.broadcast_to(weights, (n_init, len(space))), k)
    runs.settle(_spread_starts(space, weights, k, n_init, rng))
    return compact(runs.labels[(runs.costs() @ weights).argmin()])


class KMeansRuns:
    """Partitions of one space into at most `k` clusters, one for each of the (runs, n) `weights`.

    A row may have a home in each run, as (runs, n) labels or -1, where it costs `loyalty` less.
    `labels` is (runs, n), `masses` (runs, k), and `distances` (runs, k, n): squared, from each
    centre to each row.
    """

    def __init__(
        self,
        space: JointSpace,
        weights: Floats,
        k: int,
        homes: Ints | None = None,
        loyalty: Floats | float = 0.0,
    ) -> None:
        n_runs, n_rows = weights.shape
        self.space, self.weights = space, weights
        self.labels: Ints = np.full(weights.shape, -1)
        self.homes = self.labels if homes is None else homes
        self.loyalty: Floats = np.where(self.homes >= 0, loyalty, 0.0)
        self.masses: Floats = np.zeros((n_runs, k))
        self.distances = np.full((n_runs, k, n_rows), FAR, space.matrix.dtype)
        self._runs = np.arange(n_runs)[:, None]
        self._first_cells = self._runs * (k * n_rows) + np.arange(n_rows)

    def move(self, labels: Ints) -> None:
        """Adopt `labels`. Only the clusters that gain or lose a row are measured again."""
        (n_runs, k), (run, row) = self.masses.shape, np.nonzero(labels != self.labels)
        has_changed = np.zeros((n_runs, k + 1), bool)  # the last column takes the label -1
        has_changed[run, labels[run, row]] = has_changed[run, self.labels[run, row]] = True
        has_changed = has_changed[:, :k]
        cells = (self._runs * (k + 1) + labels + 1).ravel()
        masses = np.bincount(cells, self.weights.ravel(), n_runs * (k + 1)).reshape(n_runs, -1)
        self.labels, self.masses = labels, np.asarray(masses[:, 1:], float)
        self.distances[has_changed] = self.space.squared_distances(self.mixtures(has_changed))
        self.distances[has_changed & (self.masses == 0)] = FAR

    def mixtures(self, chosen: Bools) -> Floats:
        """The centres of the (runs, k) `chosen` clusters, each as a weighted mean of the n rows."""
        run, row = np.nonzero(chosen[self._runs, self.labels] & (self.labels >= 0))
        cells = run * chosen.shape[1] + self.labels[run, row]
        mixtures = np.zeros((np.count_nonzero(chosen), len(self.space)))
        mixtures[chosen.cumsum()[cells] - 1, row] = self.weights[run, row] / self.masses.take(cells)
        return mixtures

    def settle(self, labels: Ints, max_iterations: int = MAX_ITERATIONS) -> None:
        """Lloyd's algorithm from `labels`, in which -1 is a row yet to be placed."""
        self.move(labels)
        for _ in range(max_iterations):
            at_home = self._distances_to(self.homes) - self.loyalty
            enough = np.minimum(self.distances.min(axis=1), at_home) + TIE
            run, row = np.nonzero(self.costs() > enough)
            if not run.size:
                break
            labels, limit = self.labels.copy(), enough[run, row]
            nearest = (self.distances[run, :, row] <= limit[:, None]).argmax(axis=1)
            labels[run, row] = np.where(at_home[run, row] <= limit, self.homes[run, row], nearest)
            self.move(labels)

    def costs(self) -> Floats:
        """Each row's (runs, n) squared distance to its centre, less its loyalty if it is home."""
        discounts = np.where(self.labels == self.homes, self.loyalty, 0.0)
        return self._distances_to(self.labels) - discounts

    def _distances_to(self, labels: Ints) -> Floats:
        cells = self._first_cells + labels * len(self.space)
        return np.where(labels < 0, FAR, self.distances.take(cells))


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
