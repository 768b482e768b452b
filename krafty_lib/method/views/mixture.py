"""One view's clusters, as a mixture of Student's t distributions fitted by EM.

With equal round clusters and light tails this is soft k-means. It lets go of each of those
assumptions only as far as the data asks.
"""

from dataclasses import dataclass, replace
from functools import cache
from math import lgamma, log, pi
from typing import Self

import numpy as np

from krafty_lib.method.arrays import Floats, Ints, softmax
from krafty_lib.method.views.kmeans import squared_distances

# Degrees of freedom to choose from; the last is as good as normal.
TAILS = np.array([1.5, 3.0, 6.0, 15.0, 50.0, 1000.0])
# Points arrive at unit scale; below this, squared distances are rounding.
LEAST_VARIANCE = 1e-12
# Each cluster's variance counts this many rows of the pooled one, so that none collapses.
PRIOR_ROWS = 2.0
# Variances differ only by what exceeds this multiple of their chance variation.
CHANCE_MULTIPLE = 4.0
# With fewer rows an axis than this, beyond one a cluster, any cloud looks flat.
ROWS_PER_SHAPE_AXIS = 4
MAX_ITERATIONS = 100
# Gains in log-likelihood per row at which EM stops: to compare fits, and to finish one.
ROUGH, FINE = 2e-3, 5e-5


@dataclass(frozen=True)
class Mixture:
    """k clusters in d dimensions that share a shape and a tail, and differ in size and spread."""

    shares: Floats
    centres: Floats
    variances: Floats
    tail: float
    whitening: Floats | None = None  # (d, d), of determinant one; None for round clusters
    is_plain: bool = False  # held to soft k-means: equal round clusters with normal tails

    @classmethod
    def of_groups(cls, points: Floats, members: Floats, is_plain: bool) -> Self:
        """Start from (k, n) weighted memberships."""
        k, d = len(members), points.shape[1]
        blank = cls(np.ones(k), np.zeros((k, d)), np.ones(k), TAILS[-1], is_plain=is_plain)
        return blank.refitted(points, members, np.zeros_like(members))[0]

    def __len__(self) -> int:
        return len(self.centres)

    @property
    def n_parameters(self) -> int:
        k, d = self.centres.shape
        return int(k * (d + 2) + (0 if self.whitening is None else d * (d + 1) // 2 - 1))

    def distances(self, points: Floats) -> Floats:
        """The (k, n) squared distances to the centres, in each cluster's own spread."""
        squares: Floats = _squares(self.centres, points, self.whitening) / self.variances[:, None]
        return squares

    def log_densities(self, distances: Floats) -> Floats:
        d = self.centres.shape[1]
        heights = _log_peak(self.tail, d) - d / 2 * np.log(self.variances)
        densities: Floats = heights[:, None] - (self.tail + d) / 2 * np.log1p(distances / self.tail)
        return densities

    def memberships(self, distances: Floats) -> tuple[Floats, Floats]:
        """Each row's (k, n) probabilities, and its log-likelihood."""
        return softmax(self._log_odds(distances))

    def labels(self, distances: Floats) -> Ints:
        labels: Ints = self._log_odds(distances).argmax(axis=0)
        return labels

    def refitted(
        self, points: Floats, members: Floats, distances: Floats, *, shaped: bool = False
    ) -> tuple[Self, Floats]:
        """EM's M step, from weighted memberships. Returns the new distances too."""
        d = points.shape[1]
        members = members + 1e-12  # a cluster that lost every row stays defined
        sizes = members.sum(axis=1)
        pulls = members * ((self.tail + d) / (self.tail + distances))  # far rows pull less
        totals = pulls.sum(axis=1)
        centres = pulls @ points / totals[:, None]
        whitening = None
        if shaped and not self.is_plain:
            whitening = _whitening(points, pulls / self.variances[:, None], centres, sizes.sum())
        squares = _squares(centres, points, whitening)
        own = np.einsum("kn,kn->k", pulls, squares) / (totals * d)
        own = np.maximum(own, LEAST_VARIANCE)
        shares = sizes / sizes.sum()
        variances = np.full_like(own, own @ shares) if self.is_plain else _moderated(own, sizes, d)
        distances = squares / variances[:, None]
        tail = self.tail if self.is_plain else _likeliest_tail(distances, members, d)
        return type(self)(shares, centres, variances, tail, whitening, self.is_plain), distances

    def select(self, chosen: Ints) -> Self:
        shares = self.shares[chosen] / self.shares[chosen].sum()
        return replace(
            self, shares=shares, centres=self.centres[chosen], variances=self.variances[chosen]
        )

    def by_size(self) -> Self:
        return self.select(np.argsort(-self.shares, kind="stable"))

    def _log_odds(self, distances: Floats) -> Floats:
        return self.log_densities(distances) + np.log(self.shares)[:, None]


@dataclass(frozen=True)
class Scored:
    mixture: Mixture
    score: float  # the log-likelihood less BIC's price for the parameters


def converge(
    mixture: Mixture, points: Floats, weights: Floats, tolerance: float, *, shaped: bool = False
) -> Scored:
    """Run EM. With `shaped`, the clusters may take a common shape other than round."""
    n = weights.sum()
    distances = mixture.distances(points)
    members, likelihoods = mixture.memberships(distances)
    for _ in range(MAX_ITERATIONS):
        before = likelihoods @ weights
        mixture, distances = mixture.refitted(points, members * weights, distances, shaped=shaped)
        members, likelihoods = mixture.memberships(distances)
        if likelihoods @ weights - before < tolerance * n:
            break
    return Scored(mixture, float(likelihoods @ weights - mixture.n_parameters * log(n) / 2))


def _squares(centres: Floats, points: Floats, whitening: Floats | None) -> Floats:
    if whitening is None:
        return squared_distances(centres, points)
    return squared_distances(centres @ whitening, points @ whitening)


def _whitening(points: Floats, pulls: Floats, centres: Floats, n: float) -> Floats | None:
    """The map that makes the clusters round, if BIC finds it worth its parameters."""
    d = points.shape[1]
    if n - len(centres) < ROWS_PER_SHAPE_AXIS * d:
        return None
    moments = (points.T * pulls.sum(axis=0)) @ points
    scatter = moments - (centres.T * pulls.sum(axis=1)) @ centres
    if scatter.trace() <= n * d * 1e-2:  # the variances are at their floor: nothing has a shape
        return None
    # One row's worth of each axis's whole spread keeps a flat direction from counting without end.
    spreads, axes = np.linalg.eigh(scatter + np.diag(moments.diagonal()) / n)
    spreads = np.maximum(spreads, spreads[-1] * 1e-14)
    logs = np.log(spreads)
    gain = n * d / 2 * (log(spreads.mean()) - logs.mean())
    if gain <= (d * (d + 1) / 2 - 1) * log(n) / 2:
        return None
    whitening: Floats = axes * np.exp((logs.mean() - logs) / 2)
    return whitening


def _moderated(variances: Floats, sizes: Floats, d: int) -> Floats:
    """Shrink the variances towards their pooled value, all the way if chance explains them."""
    pooled = variances @ sizes / sizes.sum()
    logs = np.log((variances * sizes + pooled * PRIOR_ROWS) / (sizes + PRIOR_ROWS) / pooled)
    chi_square = d / 2 * (sizes @ logs**2)
    chance = CHANCE_MULTIPLE * len(sizes)
    moderated: Floats = pooled * np.exp(logs * (1 - chance / max(chi_square, chance)))
    return moderated


def _likeliest_tail(distances: Floats, members: Floats, d: int) -> float:
    weights = members.sum(axis=0)
    own = distances[members.argmax(axis=0), np.arange(len(weights))]
    peaks = np.array([_log_peak(tail, d) for tail in TAILS])
    falls = np.log1p(own / TAILS[:, None]) @ weights * (TAILS + d) / 2
    # A spike on one row per cluster has unbounded likelihood once those rows make up
    # tail / (tail + d) of all, so tails stay three times clear of that.
    is_safe = TAILS / (TAILS + d) > 3 * len(members) / weights.sum()
    scores = np.where(is_safe, peaks * weights.sum() - falls, -np.inf)
    return float(TAILS[scores.argmax() if is_safe.any() else -1])


@cache
def _log_peak(tail: float, d: int) -> float:
    return lgamma((tail + d) / 2) - lgamma(tail / 2) - d / 2 * log(tail * pi)
