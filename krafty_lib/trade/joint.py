"""Two views' joint clusters, and how the default recipe gets them from KRAFTY."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.spatial.distance import cdist

from krafty_lib.method.arrays import Floats, Ints
from krafty_lib.method.elbow import elbows
from krafty_lib.method.estimators import Krafty, Mase
from krafty_lib.method.ward import ward
from krafty_lib.trade.results import Scree

# When cells merge, countries weigh their trade to this power: a giant is not merged away cheaply.
MERGE_WEIGHT_POWER = 0.15

# Buyers and sellers lie this far from small traders, beyond any difference in partners. The steps
# are uneven: where K is too small for all three kinds, the sellers still stay apart.
BUYERS_AT = 100.0
SELLERS_AT = 10_000.0


@dataclass(frozen=True, eq=False)
class Joint:
    """`cell_labels[a, b]` is the cluster of state a in one view and b in the other."""

    labels: Ints
    cell_labels: Ints
    scree: Scree
    mase_labels: Ints
    mase_scree: Scree

    @property
    def n_clusters(self) -> int:
        return int(self.labels.max()) + 1


def join_blocs(
    states: tuple[Ints, Ints],
    centres: tuple[Floats, Floats],
    trade: Floats,
    second_scale: float = 1,
    k: int | None = None,
) -> Joint:
    """Cluster countries by their blocs in two views, of which the first leads.

    For a country in a bloc of the first view, distances in the second count `second_scale` times.
    """
    shape = (len(centres[0]), len(centres[1]))
    cells = np.ravel_multi_index(states, shape)
    points = _cell_points(centres, second_scale)
    masses = np.bincount(cells, trade**MERGE_WEIGHT_POWER, len(points))
    # The estimator numbers a view's labels from 0, skipping the states that nobody is in.
    used, views = zip(*(np.unique(view, return_inverse=True) for view in states), strict=True)

    def merge(occupied: Ints, n_clusters: int) -> Ints:
        at = np.ravel_multi_index((used[0][occupied[:, 0]], used[1][occupied[:, 1]]), shape)
        return ward(points[at], masses[at], n_clusters)

    weights = _scree_weights(states, trade)
    model = Krafty(k_rule=lambda values: k or elbows([*values, 0], 1)[0], final_step=merge)
    model.fit(list(views), sample_weight=weights)
    values = model.singular_values_[model.singular_values_ > 0]
    # A cell that nobody is in takes the cluster of the nearest taken one.
    taken, member = np.unique(cells, return_index=True)
    nearest = cdist(points, points[taken]).argmin(axis=1)
    return Joint(
        model.labels_,
        model.labels_[member[nearest]].reshape(shape),
        Scree("joint", (*values.tolist(), 0.0), model.n_clusters_),
        *mase_beside(views, weights),
    )


def mase_beside(views: Sequence[Ints], weights: Floats | None = None) -> tuple[Ints, Scree]:
    """The baseline's clusters and scree, from the same views."""
    model = Mase(elbow=1, final_step="agglomerative").fit(list(views), sample_weight=weights)
    return model.labels_, Scree("mase", tuple(model.singular_values_.tolist()), model.n_clusters_)


def _scree_weights(states: tuple[Ints, Ints], trade: Floats) -> Floats:
    """Weigh every bloc the same, and share that among its members by their trade.

    A cell that holds much of its bloc then stands near one and a splinter near zero, which makes
    a sharp elbow. Plain counts would let the small traders' cell dwarf the giants'.
    """
    first, second = states
    bloc = np.where(first > 0, second.max() + first, second)
    weights: Floats = trade / np.bincount(bloc, trade)[bloc]
    return weights


def _cell_points(centres: tuple[Floats, Floats], second_scale: float) -> Floats:
    """Place every cell, in row-major order, by its two centres and its kind."""
    first, second = np.indices((len(centres[0]), len(centres[1]))).reshape(2, -1)
    kind = np.select([first > 0, second > 0], [SELLERS_AT, BUYERS_AT])
    scale = np.where(first > 0, second_scale, 1)[:, None]
    return np.column_stack([centres[0][first], centres[1][second] * scale, kind])
