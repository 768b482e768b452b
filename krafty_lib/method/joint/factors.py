"""Each view as the paper's Z, U or X: the matrices that are multiplied or put side by side."""

from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from scipy import sparse

from krafty_lib.method.arrays import Floats, Ints, Matrix, compact
from krafty_lib.method.svd import Projection, dense_if_small, scale_rows, top_spectrum
from krafty_lib.method.views.categories import Categories
from krafty_lib.method.views.clustered_views import ClusteredViews
from krafty_lib.method.views.view_models import ViewModel

# The power of its singular value by which each left singular vector is scaled.
POWERS = {"labels": 1.0, "vectors": 0.0, "scaled": 0.5}
# Centres lack rank if a constant column raises their last singular value from below this share.
LEAST_RANK = 0.4

Factor: TypeAlias = "OneHot | Vectors"


@dataclass(frozen=True)
class OneHot:
    """Z, its columns scaled to give U or X."""

    view: ViewModel
    heights: Floats
    mean: Floats  # stands for a row that the view lacks

    def __len__(self) -> int:
        return len(self.heights)

    def __call__(self, rows: Matrix) -> Floats:
        labels = self.view.labels(rows)[:, None]
        return np.where(labels < 0, self.mean, (labels == np.arange(len(self))) * self.heights)


@dataclass(frozen=True)
class Vectors:
    """U or X of a view of features."""

    projection: Projection
    offset: Floats  # what an added constant column contributes
    mean: Floats

    def __len__(self) -> int:
        return len(self.offset)

    def __call__(self, rows: Matrix) -> Floats:
        points = self.projection(rows) + self.offset
        points[np.isnan(points[:, 0])] = self.mean
        return points


def fit_factors(views: ClusteredViews, kind: str, dims: list[int | None]) -> list[Factor]:
    """Describe each view in the way that `kind` names; `dims` is in the user's order."""
    power = POWERS[kind]
    factors: list[Factor] = []
    for v, model in enumerate(views.models):
        height = np.sqrt(views.view_weights[v])
        if kind == "labels" or isinstance(model, Categories):
            sizes = np.bincount(views.table.cells[:, v], views.table.sizes, len(model))
            heights = height * np.where(sizes > 0, sizes, 1) ** ((power - 1) / 2)
            factors.append(OneHot(model, heights, heights * sizes / sizes.sum()))
        else:
            units = model.projection.units
            factors.append(_vectors(views, v, units, dims[views.order[v]], power, height))
    return factors


def _vectors(
    views: ClusteredViews, v: int, units: Floats, dims: int | None, power: float, height: float
) -> Vectors:
    """The top left singular vectors of the uncentred view: `dims`, or one per cluster."""
    rows, roots = views.distinct.rows, np.sqrt(views.distinct.weights)
    n_clusters = len(views.models[v])
    matrix = scale_rows(dense_if_small(views.rows[v][rows]) * (1 / units), roots)
    values, axes = top_spectrum(matrix, dims or n_clusters)
    offset = np.zeros(len(values))
    constant = values.max(initial=0) / np.linalg.norm(roots)
    if not len(values) or (
        dims is None and _lack_rank(matrix @ (axes / constant), roots, views.labels[v][rows])
    ):
        constant = 2 * constant or 1.0
        stack = sparse.hstack if sparse.issparse(matrix) else np.hstack
        values, axes = top_spectrum(stack([matrix, constant * roots[:, None]]), n_clusters)
        axes, offset = axes[:-1], constant * axes[-1]
    scales = height * values ** (power - 1)
    mean = (roots / (roots @ roots) @ matrix @ axes + offset) * scales
    return Vectors(
        Projection(np.zeros(len(axes)), axes * scales / units[:, None]), offset * scales, mean
    )


def _lack_rank(weighted: Floats, roots: Floats, labels: Ints) -> bool:
    """Whether the clusters' centres need a constant column to be independent.

    They do if the view is centred or narrow, or has a cluster at the origin. Then rows x and -x
    would give the same product, or a cluster's rows none at all.
    """
    members = sparse.csr_array((roots, (compact(labels), np.arange(len(roots)))))
    centres = members @ weighted / (members @ roots)[:, None]
    if centres.shape[1] < len(centres):
        return True
    with_constant = np.column_stack([centres, np.ones(len(centres))])
    own, lifted = (np.linalg.svd(m, compute_uv=False)[-1] for m in (centres, with_constant))
    return bool(own < LEAST_RANK * lifted)
