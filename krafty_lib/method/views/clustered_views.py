"""The first step of every estimator: cluster each view alone, and cross the results."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self, TypeAlias

import numpy as np

from krafty_lib.method.arrays import Floats, Ints, Matrix
from krafty_lib.method.joint.table import CellTable
from krafty_lib.method.views.fingerprints import DistinctRows, Hashes, combined, view_order
from krafty_lib.method.views.preparation import Prepared
from krafty_lib.method.views.view_models import Clusters, ViewModel

ViewClusterer: TypeAlias = Callable[[Prepared, int | None], ViewModel]

# The joint model is fitted to this many rows; all rows are then placed and counted.
SAMPLE_ROWS = 20_000
SAMPLE_ENTRIES = 4_000_000


@dataclass(frozen=True)
class ClusteredViews:
    """The views and their models, in an order that depends on their contents alone."""

    order: tuple[int, ...]  # each one's position among the views as given
    views: tuple[Prepared, ...]
    models: tuple[ViewModel, ...]
    counts: tuple[int | None, ...]  # as asked for
    view_weights: Floats  # the greatest is one
    given_weights: Floats  # of the rows
    clusterer: ViewClusterer

    @classmethod
    def fit(
        cls,
        views: Sequence[Prepared],
        counts: Sequence[int | None],
        view_weights: Floats,
        weights: Floats,
        clusterer: ViewClusterer,
    ) -> Self:
        order = view_order([view.hashes for view in views], weights)
        models = list(map(clusterer, views, counts))
        # A view of weight zero has been blanked already, and needs no more discounting.
        relative = np.where(view_weights > 0, view_weights / view_weights.max(), 1)
        return cls(
            tuple(order),
            tuple(views[v] for v in order),
            tuple(models[v] for v in order),
            tuple(counts[v] for v in order),
            relative[order],
            weights,
            clusterer,
        )

    def as_given(self, items: Sequence[Any]) -> list[Any]:
        """Put one item per view back in the user's order."""
        return [items[position] for position in np.argsort(self.order)]

    def described(self, numbers: Sequence[int]) -> str:
        pairs = self.as_given(list(zip(self.views, numbers, strict=True)))
        return ", ".join(f"{view.name} has {number:,}" for view, number in pairs)

    def with_room_for(self, k: int | None) -> Self:
        """Cut views whose count is open into `k`, richest first, until there are `k` cells."""
        views = self
        for v in sorted(self.open_views, key=lambda v: -len(self.models[v])):
            if k is None or k <= len(views.table):
                break
            models = list(views.models)
            models[v] = self.clusterer(self.views[v], min(k, len(self.views[v].distinct)))
            views = replace(views, models=tuple(models))
        return views

    def sample(self, groups: Ints, width: int) -> tuple[list[Matrix], Floats]:
        """Rows that stand for all, and their weights, drawn evenly from `groups` of cells.

        A rare group thus keeps all its rows. There are fewer rows if each takes `width` numbers.
        """
        sizes = np.bincount(groups, self.table.sizes)[groups]
        favour = sizes.max() / sizes[self.cell_of_row[self.distinct.rows]]
        chosen, weights = self.distinct.sample(min(SAMPLE_ROWS, SAMPLE_ENTRIES // width), favour)
        return [rows[chosen] for rows in self.rows], weights

    def main_cells(self, labels: Ints) -> Ints:
        """The heaviest cell among the rows of each joint cluster, in the user's order of views."""
        weights = np.maximum(self.weights, 1e-9 * self.given_weights)  # complete rows come first
        cells = CellTable.of([labels, *self.labels], weights).cells
        heaviest = np.unique(cells[:, 0], return_index=True)[1]
        return np.column_stack(self.as_given(list(cells[heaviest, 1:].T)))

    @property
    def rows(self) -> list[Matrix]:
        return [view.values for view in self.views]

    @property
    def has_features(self) -> bool:
        return any(isinstance(model, Clusters) for model in self.models)

    @property
    def open_views(self) -> list[int]:
        """The views of features whose count of clusters wasn't given."""
        return [v for v, view in enumerate(self.views) if not (view.categories or self.counts[v])]

    @cached_property
    def weights(self) -> Floats:
        """The rows' weights in the table of cells, where a row must be in every view."""
        weights: Floats = np.minimum.reduce([view.weights for view in self.views])
        return weights

    @cached_property
    def n_rows(self) -> int:
        return int(np.count_nonzero(self.weights))

    @cached_property
    def row_hashes(self) -> Hashes:
        return combined([view.hashes for view in self.views])

    @cached_property
    def distinct(self) -> DistinctRows:
        return DistinctRows.among(self.row_hashes, self.weights)

    @cached_property
    def distinct_in_any(self) -> DistinctRows:
        """The distinct rows that are in any view, where `distinct` has those that are in all."""
        weights = np.maximum.reduce([view.weights for view in self.views])
        return DistinctRows.among(self.row_hashes, weights)

    @cached_property
    def labels(self) -> list[Ints]:
        return [model.labels(rows) for model, rows in zip(self.models, self.rows, strict=True)]

    @cached_property
    def table(self) -> CellTable:
        if not self.n_rows:
            raise ValueError("No row is in every view, so the views' clusters can't be crossed.")
        return CellTable.of(self.labels, self.weights)

    @cached_property
    def cell_of_row(self) -> Ints:
        return self.table.find(self.labels)
