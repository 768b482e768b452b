"""Each view as the paper's Z, U or X: the matrices that are multiplied or put side by side."""

from dataclasses import dataclass
from typing import Self, TypeAlias

import numpy as np

from krafty_lib.method.arrays import Floats, Ints, Matrix
from krafty_lib.method.core.kmeans import kmeans
from krafty_lib.method.core.product import JointSpace
from krafty_lib.method.core.scree import elbows
from krafty_lib.method.results import Settings
from krafty_lib.method.svd import Projection, dense_if_small, scale_rows, top_spectrum
from krafty_lib.method.views.clustered_views import Clusters, ViewModel
from krafty_lib.method.views.preparation import PreparedView
from krafty_lib.method.views.principal_axes import Axes

# The power of its singular value by which each left singular vector is scaled.
POWERS = {"labels": 1.0, "vectors": 0.0, "scaled": 0.5}
# k-means learns its centres from this many rows.
SAMPLE_ROWS = 20_000
# The paper counts a view's clusters on this many singular values.
SCREE_LENGTH = 20

Factor: TypeAlias = "OneHot | Vectors"


@dataclass(frozen=True)
class OneHot:
    """Z, its columns scaled to give U or X."""

    view: ViewModel
    heights: Floats
    mean: Floats  # stands for a row that the view lacks

    @classmethod
    def of(cls, view: ViewModel, labels: Ints, weights: Floats, power: float) -> Self:
        sizes = np.bincount(labels, weights, len(view))
        heights = np.where(sizes > 0, sizes, 1) ** ((power - 1) / 2)
        return cls(view, heights, heights * sizes / sizes.sum())

    def __call__(self, rows: Matrix) -> Floats:
        labels = self.view.labels(rows)[:, None]
        return np.where(labels < 0, self.mean, (labels == np.arange(len(self.mean))) * self.heights)


@dataclass(frozen=True)
class Vectors:
    """U or X of a view of features, which isn't centred."""

    projection: Projection
    mean: Floats

    @classmethod
    def of(cls, view: PreparedView, units: Floats, rank: int, power: float) -> Self:
        roots = np.sqrt(view.distinct.weights)
        matrix = scale_rows(dense_if_small(view.values[view.distinct.rows]) * (1 / units), roots)
        values, axes = top_spectrum(matrix, rank)
        if not len(values):  # a view of zeros
            values, axes = np.ones(1), np.zeros((len(units), 1))
        axes = axes * values ** (power - 1)
        mean = roots / (roots @ roots) @ matrix @ axes
        return cls(Projection(np.zeros(len(axes)), axes / units[:, None]), mean)

    def __call__(self, rows: Matrix) -> Floats:
        points = self.projection(rows)
        points[np.isnan(points[:, 0])] = self.mean
        return points


def cluster_view(
    view: PreparedView, axes: Axes, k: int | None, rank: int | None, settings: Settings
) -> Clusters:
    """k-means on the view's U, with one singular vector for each cluster unless `rank` is given."""
    rows, weights = view.sample(max(SAMPLE_ROWS, k or 0))
    k = k or (len(view.distinct) if view.is_free_of_noise else _count(axes(rows), weights))
    projection = Vectors.of(view, axes.units, rank or k, POWERS["vectors"]).projection
    points = projection(rows)
    labels = kmeans(JointSpace(points), weights, k, settings.n_init, settings.new_rng())
    return Clusters.of_labels(projection, points, labels, weights)


def _count(centred: Floats, weights: Floats) -> int:
    """The first elbow, and one more for the mean, whose own value would dwarf the others."""
    return elbows(JointSpace(centred).singular_values(weights)[:SCREE_LENGTH], 1)[0] + 1
