"""Learning what to measure distance along, from which rows the views take to be neighbours.

A direction matters if neighbours differ little along it, and other rows much. That settles the
features' units, their correlations and the views' shares by one rule.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.linalg import block_diag

from krafty_lib.method.arrays import Floats, Ints, Matrix, compact, indicators
from krafty_lib.method.neighbours.links import Nearest, links_among

# The share of roundness mixed into the neighbours' covariance: for one view, and for all together.
VIEW_RIDGE, JOINT_RIDGE = 0.1, 0.01
# No direction is dropped altogether.
LEAST_SIGNAL = 0.02
# The views' own graphs add this much to the joint one. They bridge the crumbs that it breaks
# into, but much more would blur clusters that only the views together tell apart.
OWN_LINKS = 0.15
SPHERED_ROUNDS = 3


@dataclass(frozen=True)
class Cloud:
    """Centred points, the covariance of their rounding, and the map that has led to them."""

    points: Floats
    rounding: Floats
    axes: Floats

    @classmethod
    def of(cls, points: Floats, rounding: Floats) -> Self:
        return cls(points, rounding, np.eye(len(rounding)))

    @classmethod
    def joined(cls, clouds: Sequence[Self], weights: Floats) -> Self:
        """The clouds side by side, each with a total variance of its weight."""
        parts = [
            cloud.mapped(np.eye(len(cloud.rounding)) * np.sqrt(weight / cloud.covariance.trace()))
            for cloud, weight in zip(clouds, weights, strict=True)
        ]
        return cls(
            np.hstack([part.points for part in parts]),
            block_diag(*(part.rounding for part in parts)),
            block_diag(*(part.axes for part in parts)),
        )

    @property
    def covariance(self) -> Floats:
        return self.points.T @ self.points / len(self.points)

    def mapped(self, matrix: Floats) -> Self:
        return type(self)(
            self.points @ matrix, matrix.T @ self.rounding @ matrix, self.axes @ matrix
        )

    def sharpened(self, links: Matrix, ridge: float, power: float) -> Self:
        """Make linked rows' differences round, then weigh each direction by its share of signal."""
        degrees = links.sum(axis=1)
        noise = self.points.T @ (self.points * degrees[:, None] - links @ self.points)
        noise = noise / degrees.sum() + self.rounding
        noise += np.eye(len(noise)) * (ridge * noise.trace() / len(noise) + 1e-12)
        rounded = self.mapped(_power(noise, -0.5))
        totals, axes = np.linalg.eigh(rounded.covariance)
        signal = np.maximum(1 - 1 / np.maximum(totals, 1), LEAST_SIGNAL)
        return rounded.mapped(axes * signal**power @ axes.T)

    def tightness(self, labels: Ints) -> float:
        """The log-likelihood per row of normal clusters of one shape, in any linear units."""
        members = indicators(compact(labels))
        sizes = members.sum(axis=1)
        sums = members @ self.points
        within = self.covariance - (sums.T / sizes) @ sums / len(labels) + self.rounding
        shares = sizes / len(labels)
        volume = np.linalg.slogdet(within + 1e-7 * np.eye(len(within)))[1]
        return float(shares @ np.log(shares) - volume / 2)


@dataclass(frozen=True)
class NeighbourGraph:
    """The rows' neighbours under a learnt metric."""

    axes: Floats  # from the views side by side
    nearest: Nearest
    links: Matrix
    breadth: float = 1.0  # how many times wider than usual the neighbourhoods were taken


def learnt_graph(
    views: Sequence[Cloud], weights: Floats, count: int, n_kept: int
) -> tuple[NeighbourGraph, list[Matrix]]:
    """Sharpen each view, then all together. Also returns each view's own graph.

    Rows are linked with `count` neighbours, and `n_kept` of them are kept for later.
    """
    shares = weights / weights.sum()
    links = links_among(Cloud.joined(views, weights).points, count)
    links += sum(s * links_among(view.points, count) for s, view in zip(shares, views, strict=True))
    sharp = [view.sharpened(links, VIEW_RIDGE, 1) for view in views]
    own = [links_among(view.points, count) for view in sharp]
    joint = Cloud.joined(sharp, weights)
    joint = joint.sharpened(links_among(joint.points, count), JOINT_RIDGE, 0.5)
    # Rounding the differences has undone most of the weights.
    joint = joint.mapped(np.diag(np.repeat(np.sqrt(weights), [len(v.rounding) for v in views])))
    nearest = Nearest.among(joint.points, n_kept)
    bridges = sum(share * graph for share, graph in zip(shares, own, strict=True))
    return NeighbourGraph(joint.axes, nearest, nearest.links(count) + OWN_LINKS * bridges), own


def sphered_graph(joint: Cloud, count: int, n_kept: int) -> NeighbourGraph:
    """Start with every direction equal, for clusters that one wide direction, like size, hides."""
    total = joint.covariance + joint.rounding
    sharp = sphered = joint.mapped(_power(total + 1e-7 * np.eye(len(total)), -0.5))
    for _ in range(SPHERED_ROUNDS):
        sharp = sphered.sharpened(links_among(sharp.points, count), JOINT_RIDGE, 0.5)
    nearest = Nearest.among(sharp.points, n_kept)
    return NeighbourGraph(sharp.axes, nearest, nearest.links(count))


def _power(symmetric: Floats, exponent: float) -> Floats:
    values, axes = np.linalg.eigh(symmetric)
    powered: Floats = axes * np.maximum(values, 1e-15 * values[-1]) ** exponent @ axes.T
    return powered
