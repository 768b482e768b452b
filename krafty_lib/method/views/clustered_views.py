"""The paper's first step: each view's own clusters, and the table in which they cross."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import prod
from typing import Self, TypeAlias

import numpy as np

from krafty_lib.method.arrays import Floats, Ints, Matrix, indicators, row_blocks
from krafty_lib.method.core.confidence import cluster_chances
from krafty_lib.method.core.kmeans import squared_distances
from krafty_lib.method.svd import Projection
from krafty_lib.method.views.categories import Categories
from krafty_lib.method.views.cell_table import CellTable
from krafty_lib.method.views.view_set import ViewSet

# As a share of the points' mean square: a smaller variance is rounding.
LEAST_VARIANCE = 1e-12


@dataclass(frozen=True)
class Clusters:
    """The clusters of a view of features: round normals of one variance, in some projection."""

    projection: Projection
    centres: Floats
    variance: float

    @classmethod
    def of_members(cls, projection: Projection, points: Floats, members: Floats) -> Self:
        """From the projected points, and their (k, n) weights in each cluster."""
        sizes = members.sum(axis=1)
        centres = members @ points / np.maximum(sizes, 1e-300)[:, None]
        total = np.einsum("n,nd,nd->", members.sum(axis=0), points, points)
        within = max(total - sizes @ np.square(centres).sum(axis=1), LEAST_VARIANCE * total)
        return cls(projection, centres, within / (sizes.sum() * points.shape[1]) or 1.0)

    @classmethod
    def of_labels(
        cls, projection: Projection, points: Floats, labels: Ints, weights: Floats
    ) -> Self:
        """The same from labels, with the heaviest cluster first."""
        sizes = np.bincount(labels, weights)
        heaviest = np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes)]
        return cls.of_members(projection, points, indicators(labels)[heaviest] * weights)

    def __len__(self) -> int:
        return len(self.centres)

    def labels(self, rows: Matrix) -> Ints:
        """Each row's nearest centre, or -1 if the view lacks the row."""
        labels = np.empty(rows.shape[0], dtype=np.intp)
        for block in row_blocks(len(labels), max(self.centres.shape)):
            distances = squared_distances(self.centres, self.projection(rows[block]))
            labels[block] = np.where(np.isnan(distances[0]), -1, distances.argmin(axis=0))
        return labels

    def likelihoods(self, rows: Matrix) -> Floats:
        """The (k, n) likelihoods of the rows under each cluster, scaled to sum to one."""
        distances = squared_distances(self.centres, self.projection(rows))
        distances[:, np.isnan(distances[0])] = 0  # a row that the view lacks favours none
        return cluster_chances(distances, self.variance)


ViewModel: TypeAlias = Categories | Clusters


@dataclass(frozen=True)
class ClusteredViews:
    """The views, and a model of each one's clusters."""

    views: ViewSet
    models: Sequence[ViewModel]

    @classmethod
    def fit(
        cls, views: ViewSet, cluster: Callable[[int, int | None], Clusters], k: int | None
    ) -> Self:
        """Call `cluster(position, count)` for each view of features.

        If that makes too few cells for `k` joint clusters, views of open count are cut into `k`.
        """

        def cut(open_count: int | None) -> list[ViewModel]:
            models: list[ViewModel] = []
            for v, view in enumerate(views.views):
                count = views.counts[v] or (open_count and min(open_count, len(view.distinct)))
                models.append(view.categories or cluster(v, count))
            return models

        clustered = cls(views, cut(None))
        return cls(views, cut(k)) if k and k > len(clustered.table) else clustered

    @property
    def counts(self) -> list[int]:
        return [len(model) for model in self.models]

    @property
    def has_features(self) -> bool:
        return any(isinstance(model, Clusters) for model in self.models)

    @cached_property
    def labels(self) -> list[Ints]:
        return [
            model.labels(rows) for model, rows in zip(self.models, self.views.rows, strict=True)
        ]

    @cached_property
    def table(self) -> CellTable:
        if not self.views.n_complete:
            raise ValueError("No row is in every view, so the views' clusters can't be crossed.")
        return CellTable.of(self.labels, self.views.weights)

    def scree(self, cell_sizes: Floats) -> Floats:
        """The singular values of the product of Z: the roots of its cells' sizes, then zeros."""
        length = min(self.views.n_complete, prod(self.counts))
        return np.pad(np.sqrt(cell_sizes), (0, length - len(cell_sizes)))

    def check_room(self, k: int, n_distinct: int) -> None:
        if k > n_distinct:
            raise ValueError(
                f"n_clusters={k} is more than the {n_distinct} distinct rows that the views can "
                f"tell apart ({self.views.described(self.counts)} clusters)."
            )

    def main_cells(self, labels: Ints) -> Ints:
        """The heaviest cell among the rows of each joint cluster, in the user's order of views."""
        views = self.views
        weights = np.maximum(views.weights, 1e-9 * views.given_weights)  # complete rows come first
        cells = CellTable.of([labels, *self.labels], weights).cells
        heaviest = np.unique(cells[:, 0], return_index=True)[1]
        return np.column_stack(views.as_given(list(cells[heaviest, 1:].T)))
