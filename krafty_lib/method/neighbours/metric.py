"""Learning what to measure distance along, from which rows the views take to be neighbours.

A direction matters if neighbours differ little along it, and other rows much. That settles the
features' units and their correlations by one rule.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.linalg import block_diag

from krafty_lib.method.arrays import Floats, Ints, Matrix, indicators
from krafty_lib.method.neighbours.graph import links_among

# The share of roundness mixed into the neighbours' covariance: for one view, and for all together.
VIEW_RIDGE, JOINT_RIDGE = 0.1, 0.01
# No direction is dropped altogether.
LEAST_SIGNAL = 0.02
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
    def joined(cls, clouds: Sequence[Self], variances: Floats) -> Self:
        """The clouds side by side, each scaled to its total variance."""
        parts = [
            cloud.mapped(np.eye(cloud.width) * np.sqrt(variance / cloud.covariance.trace()))
            for cloud, variance in zip(clouds, variances, strict=True)
        ]
        return cls(
            np.hstack([part.points for part in parts]),
            block_diag(*(part.rounding for part in parts)),
            block_diag(*(part.axes for part in parts)),
        )

    @property
    def width(self) -> int:
        return len(self.rounding)

    @property
    def covariance(self) -> Floats:
        return self.points.T @ self.points / len(self.points)

    @property
    def fair_variance(self) -> float:
        """The total variance at which every view sways the distances between rows equally.

        It is the root of the effective number of axes. At equal variances, a view of one column
        would decide who is whose neighbour.
        """
        return float(self.covariance.trace() / np.linalg.norm(self.covariance))

    def mapped(self, matrix: Floats) -> Self:
        return type(self)(
            self.points @ matrix, matrix.T @ self.rounding @ matrix, self.axes @ matrix
        )

    def sharpened(self, links: Matrix, ridge: float = VIEW_RIDGE, power: float = 1) -> Self:
        """Make linked rows' differences round, then weigh each direction by its share of signal."""
        degrees = links.sum(axis=1)
        noise = self.points.T @ (self.points * degrees[:, None] - links @ self.points)
        noise = noise / degrees.sum() + self.rounding
        noise += np.eye(self.width) * (ridge * noise.trace() / self.width + 1e-12)
        rounded = self.mapped(_inverse_root(noise))
        totals, axes = np.linalg.eigh(rounded.covariance)
        signal = np.maximum(1 - 1 / np.maximum(totals, 1), LEAST_SIGNAL)
        return rounded.mapped(axes * signal**power @ axes.T)

    def sphered(self, n_neighbours: int) -> Self:
        """Sharpen from a start at which all directions are equal.

        That finds the clusters which one wide direction, such as size, hides.
        """
        total = self.covariance + self.rounding + 1e-7 * np.eye(self.width)
        sharp = sphere = self.mapped(_inverse_root(total))
        for _ in range(SPHERED_ROUNDS):
            sharp = sphere.sharpened(links_among(sharp.points, n_neighbours), JOINT_RIDGE, 0.5)
        return sharp

    def tightness(self, labels: Ints) -> float:
        """The log-likelihood per row of normal clusters of one shape, in any linear units."""
        members = indicators(labels)
        sizes, sums = members.sum(axis=1), members @ self.points
        within = self.covariance - (sums.T / sizes) @ sums / len(labels) + self.rounding
        shares = sizes / len(labels)
        volume = np.linalg.slogdet(within + 1e-7 * np.eye(self.width))[1]
        return float(shares @ np.log(shares) - volume / 2)


def _inverse_root(symmetric: Floats) -> Floats:
    values, axes = np.linalg.eigh(symmetric)
    root: Floats = axes / np.sqrt(np.maximum(values, 1e-15 * values[-1])) @ axes.T
    return root
