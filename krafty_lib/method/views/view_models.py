"""What is learnt of each view alone: a mixture for features, the categories for labels."""

from dataclasses import dataclass
from typing import Any, Self, TypeAlias

import numpy as np
import pandas as pd

from krafty_lib.method.arrays import Floats, Ints, Matrix, row_blocks, softmax
from krafty_lib.method.svd import Projection, dense_if_small
from krafty_lib.method.views.fingerprints import Distinct
from krafty_lib.method.views.mixture import Mixture
from krafty_lib.method.views.mixture_search import PIECE_COUNTS, Search, find_mixture, one_cluster
from krafty_lib.method.views.principal_axes import is_mostly_ties, plausible_units, principal_axes
from krafty_lib.method.views.reading import View

# Centres and spreads are learnt from this many rows; all rows are then placed and counted.
SAMPLE_ROWS = 10_000
# Principal axes kept, unless there are more clusters: noise outweighs signal in the rest.
MOST_AXES = 32
ROWS_PER_AXIS = 5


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
    rows = dense_if_small(view.values[chosen])
    if k == len(distinct) or (k is None and _is_free_of_noise(rows, len(view))):
        projection = principal_axes(rows, weights, len(chosen))
        return Clusters(
            projection,
            Mixture.of_groups(projection(rows), np.diag(weights), is_plain=True).by_size(),
        )

    n_axes = max(k or 2, min(MOST_AXES, len(chosen) // ROWS_PER_AXIS))
    is_plain = is_mostly_ties(rows)
    fits = []
    for units in plausible_units(rows):
        projection = principal_axes(rows, weights, n_axes, units)
        points = projection(rows)
        fit = find_mixture(
            points, weights, k, Search(n_init, np.random.default_rng(seed), is_plain)
        )
        fits.append((fit, points, Clusters(projection, fit.mixture.by_size())))
    if len(fits) == 1:
        return fits[0][2]
    # No change of units alters the gain over a single cluster, so it can choose between them.
    return max(fits, key=lambda fit: fit[0].score - one_cluster(fit[1], weights, k).score)[2]


def _is_free_of_noise(points: Matrix, n_rows: int) -> bool:
    """Whether a view's distinct `points` are one-hot, or few and much repeated."""
    is_one_hot = ((points == 1).sum(axis=1) == 1).all() and (points != 0).sum() == points.shape[0]
    return bool(is_one_hot or points.shape[0] <= min(PIECE_COUNTS[-1], np.sqrt(2 * n_rows)))
