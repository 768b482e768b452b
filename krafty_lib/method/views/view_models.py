"""What is learnt of each view alone: a mixture for features, the categories for labels."""

from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from krafty_lib.method.arrays import Floats, Ints, Matrix, row_blocks, softmax
from krafty_lib.method.svd import dense_if_small
from krafty_lib.method.views.categories import Categories
from krafty_lib.method.views.mixture import Mixture
from krafty_lib.method.views.mixture_search import PIECE_COUNTS, SearchOptions, find_mixture
from krafty_lib.method.views.preparation import Prepared
from krafty_lib.method.views.principal_axes import Axes, is_mostly_ties, principal_axes, topic_axes

# Centres and spreads are learnt from this many rows; all rows are then placed and counted.
SAMPLE_ROWS = 10_000
# Principal axes kept, unless there are more clusters: noise outweighs signal in the rest.
MOST_AXES = 32
ROWS_PER_AXIS = 5


@dataclass(frozen=True)
class Clusters:
    """The clusters of a 2-D view: a mixture on its principal axes."""

    projection: Axes
    mixture: Mixture
    is_exact: bool = False  # each distinct row is a cluster, as with labels

    def __len__(self) -> int:
        return len(self.mixture)

    def labels(self, rows: Matrix) -> Ints:
        """Each row's cluster, or -1 if the view lacks it."""
        labels = np.empty(rows.shape[0], dtype=np.intp)
        for block in row_blocks(len(labels), max(len(self), self.projection.axes.shape[1])):
            distances = self._distances(rows[block])
            labels[block] = np.where(np.isnan(distances[0]), -1, self.mixture.labels(distances))
        return labels

    def likelihoods(self, rows: Matrix) -> Floats:
        """The (k, n) likelihoods of the rows under each cluster, scaled to sum to one."""
        densities = self.mixture.log_densities(self._distances(rows))
        densities[:, np.isnan(densities[0])] = 0  # a row that the view lacks favours none
        return softmax(densities)[0]

    def _distances(self, rows: Matrix) -> Floats:
        return self.mixture.distances(self.projection(rows))


ViewModel: TypeAlias = Categories | Clusters


def cluster_view(view: Prepared, k: int | None, n_init: int, seed: int) -> ViewModel:
    """Fit `k` clusters to a view of features, or as many as it shows."""
    if view.categories:
        return view.categories
    distinct = view.distinct
    if k is not None and k > len(distinct):
        raise ValueError(
            f"{view.name} has {len(distinct)} distinct rows, too few for {k} clusters."
        )
    chosen, weights = distinct.sample(max(SAMPLE_ROWS, k or 0))
    rows = view.values[chosen] if view.is_text else dense_if_small(view.values[chosen])
    n_rows = int(np.count_nonzero(view.weights))
    is_exact = k == len(distinct) or (k is None and _is_free_of_noise(rows, n_rows))
    if is_exact:
        projection = principal_axes(rows, weights, len(chosen), view.may_rescale)
        mixture = Mixture.of_groups(projection(rows), np.diag(weights), is_plain=True)
    else:
        n_axes = max(k or 2, min(MOST_AXES, len(chosen) // ROWS_PER_AXIS))
        if view.is_text:
            projection = topic_axes(rows, weights, n_axes)
        else:
            projection = principal_axes(rows, weights, n_axes, view.may_rescale)
        search = SearchOptions(n_init, np.random.default_rng(seed), is_mostly_ties(rows))
        # No mixture describes text, whose clusters are left for its neighbours to find.
        k = k or (1 if view.is_text else None)
        mixture = find_mixture(projection(rows), weights, k, search)
    return Clusters(projection, mixture.by_size(), is_exact)


def _is_free_of_noise(points: Matrix, n_rows: int) -> bool:
    """Whether a view's distinct `points` are one-hot, or few and much repeated."""
    if points.shape[0] <= min(PIECE_COUNTS[-1], np.sqrt(2 * n_rows)):
        return True
    return bool((points != 0).sum() == points.shape[0] and ((points == 1).sum(axis=1) == 1).all())
