"""Placing any row, and saying how surely, by its nearest rows in the clustered sample."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.optimize import linear_sum_assignment
from sklearn.neighbors import NearestNeighbors

from krafty_lib.method.arrays import Floats, Ints, Matrix
from krafty_lib.method.neighbours.coordinates import ViewCoordinates, side_by_side
from krafty_lib.method.results import Assigner

# A new row follows this many of the sample.
VOTERS = 10


@dataclass(frozen=True)
class ByNeighbours(Assigner):
    """A row takes the memberships of the nearest rows of the sample."""

    parts: Sequence[ViewCoordinates]
    axes: Floats
    sample: Floats  # the views side by side, gaps filled
    members: Floats  # (sample, K)
    vectors: Floats

    def __len__(self) -> int:
        return int(self.members.shape[1])

    def probabilities(self, rows: Sequence[Matrix]) -> Floats:
        return self._interpolated(rows, self.members)

    def embed(self, rows: Sequence[Matrix]) -> Floats:
        return self._interpolated(rows, self.vectors)

    def _interpolated(self, rows: Sequence[Matrix], values: Floats) -> Floats:
        """Rows that lack the same views are looked up together, by the views that they have."""
        points = side_by_side(self.parts, rows)
        results = np.tile(values.mean(axis=0), (len(points), 1))
        is_known = ~np.isnan(points)
        patterns = np.ascontiguousarray(np.packbits(is_known, axis=1))
        kinds = np.unique(patterns.view(f"V{patterns.shape[1]}").ravel(), return_inverse=True)[1]
        for kind in range(kinds.max() + 1):
            alike = np.flatnonzero(kinds == kind)
            known = is_known[alike[0]]
            if not (axes := self.axes[known]).any():
                continue
            search = NearestNeighbors(n_neighbors=VOTERS).fit(self.sample[:, known] @ axes)
            distances, places = search.kneighbors(points[alike][:, known] @ axes)
            # A row of the sample keeps its own result, unless it lacks a view.
            is_same = (distances < 1e-5) & known.all()
            votes = np.where(is_same.any(axis=1, keepdims=True), is_same, 1.0)
            votes /= votes.sum(axis=1, keepdims=True)
            results[alike] = np.einsum("nv,nvk->nk", votes, values[places])
        return results


def memberships(labels: Ints, opinions: Sequence[Ints], links: Matrix) -> Floats:
    """The (rows, K) chances that two steps along the links end in each cluster.

    The clusters are those of `labels` and of the other `opinions`, in equal parts. So a row is
    doubted if it lies near a border, or if another sound method draws the border elsewhere.
    """
    marks = np.eye(max(each.max() for each in [labels, *opinions]) + 1)
    own = members = marks[labels]
    for other in opinions:
        members = members + marks[other][:, linear_sum_assignment(-own.T @ marks[other])[1]]
    for _ in range(2):
        members = links @ members
        members /= members.sum(axis=1, keepdims=True)
    members = np.maximum(members, own * (members.max(axis=1, keepdims=True) + 1e-6))
    members = members[:, : labels.max() + 1]
    shares: Floats = members / members.sum(axis=1, keepdims=True)  # a row's own cluster leads
    return shares
