"""What is learnt of each view alone: a mixture for features, the categories for labels."""

from dataclasses import dataclass
from typing import Any, Self, TypeAlias

import numpy as np
import pandas as pd
from scipy import sparse

from krafty_lib.method.arrays import Floats, Ints, Matrix, row_blocks, softmax
from krafty_lib.method.fingerprints import Distinct
from krafty_lib.method.mixture import FINE, Mixture, converge, round_mixture
from krafty_lib.method.svd import Projection, dense, scale_rows, top_spectrum
from krafty_lib.method.view_count import PIECE_COUNTS, merge_pieces, pieces
from krafty_lib.method.views import View

# Centres and spreads are learnt from this many rows; all rows are then placed and counted.
SAMPLE_ROWS = 10_000
# Principal axes kept, unless there are more clusters: noise outweighs signal in the rest.
MOST_AXES = 32
ROWS_PER_AXIS = 5
# A sparse sample of up to this many entries is made dense, and gives the dense result exactly.
LARGEST_DENSE = 10_000_000


@dataclass(frozen=True)
class Categories:
    """The labels of a 1-D view, sorted."""

    values: Any

    @classmethod
    def among(cls, labels: Any) -> Self:
        if labels.dtype.kind != "O":
            return cls(np.unique(labels))
        distinct = pd.unique(labels)
        keys = [(type(x).__name__, x if isinstance(x, int | float) else str(x)) for x in distinct]
        return cls(distinct[sorted(range(len(keys)), key=keys.__getitem__)])

    def __len__(self) -> int:
        return len(self.values)

    def codes(self, labels: Any) -> Ints:
        """The position of each label, or -1 for one that wasn't seen."""
        if labels.dtype.kind == self.values.dtype.kind != "O":
            places = np.minimum(np.searchsorted(self.values, labels), len(self) - 1)
            return np.where(self.values[places] == labels, places, -1)
        known = pd.Index(self.values, dtype=object, tupleize_cols=False)
        return known.get_indexer(pd.Index(labels, dtype=object, tupleize_cols=False))

    def labels(self, codes: Ints) -> Ints:
        return codes

    def likelihoods(self, codes: Ints) -> Ints:
        """Codes stand for their one-hot likelihoods, which may be too wide to hold."""
        return codes


@dataclass(frozen=True)
class Clusters:
    """The clusters of a 2-D view: a mixture on its principal axes."""

    projection: Projection
    mixture: Mixture

    def __len__(self) -> int:
        return len(self.mixture)

    def labels(self, rows: Matrix) -> Ints:
        blocks = row_blocks(rows.shape[0], max(len(self), self.projection.axes.shape[1]))
        return np.concatenate([self.mixture.labels(self._distances(rows[b])) for b in blocks])

    def likelihoods(self, rows: Matrix) -> Floats:
        """The (k, n) likelihoods of the rows under each cluster, scaled to sum to one."""
        return softmax(self.mixture.log_densities(self._distances(rows)))[0]

    def _distances(self, rows: Matrix) -> Floats:
        return self.mixture.distances(self.projection(rows))


ViewModel: TypeAlias = Categories | Clusters


def cluster_view(view: View, distinct: Distinct, k: int | None, n_init: int, seed: int) -> Clusters:
    """Fit `k` clusters to a view of features, or as many as it shows."""
    if k is not None and k > len(distinct):
        raise ValueError(
            f"{view.name} has {len(distinct)} distinct rows, too few for {k} clusters."
        )
    chosen, weights = distinct.sample(max(SAMPLE_ROWS, k or 0))
    rows = view.values[chosen]
    n_axes = max(k or 2, min(MOST_AXES, len(chosen) // ROWS_PER_AXIS))
    is_exact = k == len(distinct) or (k is None and _few_points_repeated(view, distinct))
    projection = _principal_axes(rows, weights, len(chosen) if is_exact else n_axes)
    points = projection(rows)
    if is_exact:
        return Clusters(projection, Mixture.of_groups(points, np.diag(weights)).by_size())
    rng = np.random.default_rng(seed)
    if k is None:
        start = pieces(points, weights, rng)
        groups = merge_pieces(points, weights, start.labels(start.distances(points)))
        if len(groups) < len(start):
            members = np.zeros((len(groups), len(points)))
            for group, positions in zip(members, groups, strict=True):
                group[positions] = weights[positions]
            start = Mixture.of_groups(points, members)
    else:
        start = round_mixture(points, weights, k, n_init, rng).mixture
    mixture = converge(start, points, weights, FINE, shaped=True).mixture
    return Clusters(projection, mixture.by_size())


def _few_points_repeated(view: View, distinct: Distinct) -> bool:
    """Whether the view is free of noise, as one-hot labels are: then each point is a cluster."""
    return len(distinct) == 1 or len(distinct) <= min(PIECE_COUNTS[-1], np.sqrt(2 * len(view)))


def _principal_axes(rows: Matrix, weights: Floats, n_axes: int) -> Projection:
    """Project on the main axes, at a scale where the median row lies one from the middle."""
    if sparse.issparse(rows) and rows.shape[0] * rows.shape[1] > LARGEST_DENSE:
        # Centring would fill the matrix, so the mean takes up one more axis.
        origin, centred, n_axes = weights @ rows / weights.sum(), rows, n_axes + 1
    else:
        rows = dense(rows)
        origin = np.median(rows, axis=0)
        centred = rows - origin
    largest = abs(centred).max()
    if not largest:
        return Projection(origin, np.zeros((len(origin), 1)))
    radii = np.sqrt(((centred / largest) ** 2).sum(axis=1))
    typical = np.median(radii[radii > 0])
    # Rows beyond twice the typical radius count as if there, or outliers would take the axes.
    pulls = np.sqrt(weights) / np.maximum(radii / (2 * typical), 1)
    _, axes = top_spectrum(scale_rows(centred, pulls), n_axes)
    return Projection(origin, axes / (typical * largest))
