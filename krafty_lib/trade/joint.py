"""Two views' joint clusters, and how the default recipe gets them from KRAFTY.

A cell is a pair of states, one from each view. Most cells are led by a bloc of one of the views:
sellers by their export bloc, and buyers by their import bloc. Small traders have neither.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.spatial.distance import cdist

from krafty_lib.method.arrays import Floats, Ints
from krafty_lib.method.estimators import Krafty, Mase
from krafty_lib.method.joint.elbow import elbows
from krafty_lib.method.joint.ward import ward
from krafty_lib.trade.blocs import GIANT_SHARE, BlocView
from krafty_lib.trade.results import Scree

# When cells merge, countries weigh their trade to this power: a giant is not merged away cheaply.
MERGE_WEIGHT_POWER = 0.15

# A country's lesser side is a small and fickle part of its trade, so distances on it count less.
LESSER_SIDE_SCALE = 0.3

# Cells led by the first and by the second view lie this far from the small traders, beyond any
# difference in partners. The steps are uneven: if K is too small for all three, sellers stay apart.
KIND_PLACES = (10_000.0, 100.0)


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


def join_sides(exports: BlocView, imports: BlocView, k: int | None) -> Joint:
    """Cluster one year's countries, into `k` clusters or as many as the elbow says."""
    grid = _Grid(exports.centres, imports.centres)
    cells = grid.cell(exports.states, imports.states)
    sold, bought = exports.flows.sizes, imports.flows.sizes
    # Buyers that sell some of it on stay buyers. A giant exporter never goes among them.
    buys_more = np.bincount(cells, bought - sold, len(grid)) > 0
    has_giant = np.bincount(cells, sold >= GIANT_SHARE, len(grid)) > 0
    export_state, import_state = grid.states
    is_buyer = (import_state > 0) & buys_more & ~has_giant
    sells = (export_state > 0) & ~is_buyer
    return _join(grid, cells, sells, LESSER_SIDE_SCALE, sold + bought, k)


def join_years(old: BlocView, new: BlocView, in_old: Ints, in_new: Ints, trade: Floats) -> Joint:
    """Cluster the countries of two years by their blocs on one side, in both."""
    grid = _Grid(old.centres, new.centres)
    cells = grid.cell(old.states[in_old], new.states[in_new])
    return _join(grid, cells, grid.states[0] > 0, 1, trade, None)


def mase_beside(views: Sequence[Ints], weights: Floats | None = None) -> tuple[Ints, Scree]:
    """The baseline's clusters and scree, from the same views."""
    model = Mase(elbow=1, final_step="agglomerative").fit(list(views), sample_weight=weights)
    return model.labels_, Scree("mase", tuple(model.singular_values_.tolist()), model.n_clusters_)


@dataclass(frozen=True, eq=False)
class _Grid:
    """Every cell of two views with these centres, numbered row by row."""

    first: Floats
    second: Floats

    def __len__(self) -> int:
        return len(self.first) * len(self.second)

    def cell(self, first_states: Ints, second_states: Ints) -> Ints:
        return first_states * len(self.second) + second_states

    @property
    def states(self) -> tuple[Ints, Ints]:
        return np.divmod(np.arange(len(self)), len(self.second))

    def points(self, first_leads: NDArray[np.bool_], lesser_scale: float) -> Floats:
        """Place each cell by its two centres and its kind."""
        a, b = self.states
        return np.column_stack(
            [
                self.first[a] * np.where(first_leads, 1, lesser_scale)[:, None],
                self.second[b] * np.where(first_leads, lesser_scale, 1)[:, None],
                np.select([first_leads, b > 0], KIND_PLACES),
            ]
        )


def _join(
    grid: _Grid,
    cells: Ints,
    first_leads: NDArray[np.bool_],
    lesser_scale: float,
    trade: Floats,
    k: int | None,
) -> Joint:
    points = grid.points(first_leads, lesser_scale)
    masses = np.bincount(cells, trade**MERGE_WEIGHT_POWER, len(grid)).astype(float)
    views = first, second = [states[cells] for states in grid.states]

    # Every bloc weighs the same, shared among its members by their trade. A cell that holds much
    # of its bloc then stands near one and a splinter near zero, which makes a sharp elbow. Plain
    # counts would let the small traders' cell dwarf the giants'.
    bloc = np.where(first_leads[cells], len(grid.second) + first, second)
    weights = trade / np.bincount(bloc, trade)[bloc]

    def merge(occupied: Ints, n_clusters: int) -> Ints:
        # The estimator numbers each view's states from 0, skipping those that nobody is in.
        at = grid.cell(np.unique(first)[occupied[:, 0]], np.unique(second)[occupied[:, 1]])
        return ward(points[at], masses[at], n_clusters)

    # The zero gives a scree of equally large cells its drop; more zeros would raise K.
    model = Krafty(k_rule=lambda values: k or elbows([*values, 0], 1)[0], final_step=merge)
    model.fit(views, sample_weight=weights)
    values = model.singular_values_[model.singular_values_ > 0]

    # A cell that nobody is in takes the cluster of the nearest occupied one.
    taken, member = np.unique(cells, return_index=True)
    nearest = member[cdist(points, points[taken]).argmin(axis=1)]
    return Joint(
        model.labels_,
        model.labels_[nearest].reshape(len(grid.first), -1),
        Scree("joint", (*values.tolist(), 0.0), model.n_clusters_),
        *mase_beside(views, weights),
    )
