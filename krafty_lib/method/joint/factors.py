"""Each view as the paper's Z, U or X: the matrices that are multiplied or put side by side."""

from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from scipy import sparse

from krafty_lib.method.arrays import Floats, Ints, Matrix
from krafty_lib.method.svd import Projection, dense_if_small, scale_rows, top_spectrum
from krafty_lib.method.views.clustered_views import ClusteredViews
from krafty_lib.method.views.view_models import Categories, ViewModel

# The power of its singular value by which each left singular vector is scaled.
POWERS = {"labels": 1.0, "vectors": 0.0, "scaled": 0.5}
# Vectors that hold less of the constant vector than this come from centred data.
LEAST_CONSTANT = 0.25

Factor: TypeAlias = "OneHot | Vectors"


@dataclass(frozen=True)
class OneHot:
    """Z, its columns scaled to give U or X."""

    view: ViewModel
    heights: Floats

    def __len__(self) -> int:
        return len(self.heights)

    def __call__(self, rows: Matrix) -> Floats:
        factor: Floats = (self.view.labels(rows)[:, None] == np.arange(len(self))) * self.heights
        return factor


@dataclass(frozen=True)
class Vectors:
    """U or X of a view of features."""

    projection: Projection
    offset: Floats  # what an added constant column contributes

    def __len__(self) -> int:
        return len(self.offset)

    def __call__(self, rows: Matrix) -> Floats:
        return self.projection(rows) + self.offset


def fit_factors(views: ClusteredViews, kind: str, dims: list[int | None]) -> list[Factor]:
    """Describe each view in the way that `kind` names; `dims` is in the user's order."""
    power = POWERS[kind]
    factors: list[Factor] = []
    for v, model in enumerate(views.models):
        if kind == "labels" or isinstance(model, Categories):
            sizes = np.bincount(views.table.cells[:, v], views.table.sizes, len(model))
            factors.append(OneHot(model, np.where(sizes > 0, sizes, 1) ** ((power - 1) / 2)))
        else:
            rows, weights = views.distinct.rows, views.distinct.weights
            given = dims[views.layout.order[v]]
            factors.append(_vectors(views.rows[v], rows, weights, given, len(model), power))
    return factors


def _vectors(
    view: Matrix, rows: Ints, weights: Floats, dims: int | None, n_clusters: int, power: float
) -> Vectors:
    """The top left singular vectors of the uncentred view: `dims`, or one per cluster."""
    roots = np.sqrt(weights)
    matrix = scale_rows(dense_if_small(view[rows]), roots)
    values, axes = top_spectrum(matrix, dims or n_clusters)
    constant_held = ((roots / np.linalg.norm(roots) @ matrix @ axes / values) ** 2).sum()
    offset = np.zeros(len(values))
    # Centred or narrow data has centres of too low a rank: rows x and -x would give the same
    # product. A constant column restores it.
    if not len(values) or (
        dims is None and (len(values) < n_clusters or constant_held < LEAST_CONSTANT)
    ):
        height = 2 * values.max(initial=0) / np.linalg.norm(roots) or 1.0
        stack = sparse.hstack if sparse.issparse(matrix) else np.hstack
        values, axes = top_spectrum(stack([matrix, height * roots[:, None]]), n_clusters)
        axes, offset = axes[:-1], height * axes[-1]
    scales = values ** (power - 1)
    return Vectors(Projection(np.zeros(len(axes)), axes * scales), offset * scales)
