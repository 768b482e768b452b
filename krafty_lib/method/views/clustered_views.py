"""The first step of every estimator: cluster each view alone, and cross the results."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Literal, Self, TypeAlias

import numpy as np

from krafty_lib.method.arrays import Floats, Ints, Matrix
from krafty_lib.method.checks import check_count_or_auto
from krafty_lib.method.joint.table import Table
from krafty_lib.method.views.fingerprints import Distinct, Hashes, combined, row_hashes, view_order
from krafty_lib.method.views.reading import View
from krafty_lib.method.views.view_models import Categories, Clusters, ViewModel

Count: TypeAlias = int | Literal["auto"]
Counts: TypeAlias = Count | Sequence[Count]
ViewClusterer: TypeAlias = Callable[[View, Distinct, int | None], Clusters]

# The joint model is fitted to this many rows; all rows are then placed and counted.
SAMPLE_ROWS = 20_000
SAMPLE_ENTRIES = 4_000_000


@dataclass(frozen=True)
class Layout:
    """What fitted views looked like, and the order in which the method takes them."""

    names: tuple[str, ...]
    columns: tuple[tuple[Any, ...] | None, ...]
    order: tuple[int, ...]
    models: tuple[ViewModel, ...]  # in `order`, as everything below this class is

    def as_given(self, items: Sequence[Any]) -> list[Any]:
        """Put one item per view back in the user's order."""
        return [items[self.order.index(position)] for position in range(len(self.order))]

    def cells_as_given(self, cells: Ints) -> Ints:
        return cells[:, np.argsort(self.order)]

    def rows_of(self, views: Sequence[View]) -> list[Matrix]:
        """Check new views against the fitted ones; return their features or label codes."""
        by_name = {view.name: view for view in views}
        if len(views) != len(self.names):
            raise ValueError(f"Fitted on {len(self.names)} views, but got {len(views)}.")
        if by_name.keys() == set(self.names):
            views = [by_name[name] for name in self.names]
        elif "view 0" not in (*by_name, *self.names):
            raise ValueError(f"Fitted on {', '.join(self.names)}, but got {', '.join(by_name)}.")
        return [
            _like_fitted(views[position], model, self.columns[position])
            for position, model in zip(self.order, self.models, strict=True)
        ]


@dataclass(frozen=True)
class ClusteredViews:
    layout: Layout
    views: tuple[View, ...]  # those of labels hold codes
    hashes: tuple[Hashes, ...]
    weights: Floats
    clusterer: ViewClusterer
    counts: tuple[int | None, ...]  # as asked for

    @classmethod
    def fit(
        cls, views: list[View], weights: Floats, counts: list[int | None], clusterer: ViewClusterer
    ) -> Self:
        models: list[ViewModel] = []
        coded, hashes = [], []
        for view, k in zip(views, counts, strict=True):
            if view.is_labels:
                categories = Categories.among(view.values[weights > 0])
                view = replace(view, values=categories.codes(view.values))
                hashes.append(row_hashes(view.values))
                models.append(categories)
            else:
                hashes.append(row_hashes(view.values))
                distinct = Distinct.among(hashes[-1], weights)
                models.append(clusterer(view, distinct, k))
            coded.append(view)
        order = view_order(hashes, weights)
        layout = Layout(
            names=tuple(view.name for view in views),
            columns=tuple(view.columns for view in views),
            order=tuple(order),
            models=tuple(models[v] for v in order),
        )
        return cls(
            layout,
            tuple(coded[v] for v in order),
            tuple(hashes[v] for v in order),
            weights,
            clusterer,
            tuple(counts[v] for v in order),
        )

    def with_room_for(self, k: int | None) -> Self:
        """Cut views whose count is open into `k`, richest first, until there are `k` cells."""
        views = self
        for v in sorted(range(len(self.views)), key=lambda v: -len(self.models[v])):
            if k is None or k <= len(views.table):
                break
            if not self.views[v].is_labels and self.counts[v] is None:
                distinct = Distinct.among(self.hashes[v], self.weights)
                models = list(views.models)
                models[v] = self.clusterer(self.views[v], distinct, min(k, len(distinct)))
                views = replace(views, layout=replace(self.layout, models=tuple(models)))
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
        """The heaviest cell among the rows of each joint cluster."""
        pairs = Table.of([labels, self.cell_of_row], self.weights).cells
        heaviest = np.unique(pairs[:, 0], return_index=True)[1]
        cells: Ints = self.table.cells[pairs[heaviest, 1]]
        return cells

    @property
    def models(self) -> tuple[ViewModel, ...]:
        return self.layout.models

    @property
    def rows(self) -> list[Matrix]:
        return [view.values for view in self.views]

    @property
    def has_features(self) -> bool:
        return any(isinstance(model, Clusters) for model in self.models)

    @cached_property
    def n_rows(self) -> int:
        return int(np.count_nonzero(self.weights))

    @cached_property
    def row_hashes(self) -> Hashes:
        return combined(self.hashes)

    @cached_property
    def distinct(self) -> Distinct:
        return Distinct.among(self.row_hashes, self.weights)

    @cached_property
    def labels(self) -> list[Ints]:
        return [model.labels(rows) for model, rows in zip(self.models, self.rows, strict=True)]

    @cached_property
    def table(self) -> Table:
        return Table.of(self.labels, self.weights)

    @cached_property
    def cell_of_row(self) -> Ints:
        return self.table.find(self.labels)


def per_view(name: str, counts: Counts, n_views: int) -> list[int | None]:
    """Read one count for all views, or one for each; None stands for "auto"."""
    each = list(counts) if isinstance(counts, list | tuple | np.ndarray) else [counts] * n_views
    if len(each) != n_views:
        raise ValueError(f"{name} has {len(each)} entries, but there are {n_views} views.")
    return [check_count_or_auto(name, count) for count in each]


def _like_fitted(view: View, model: ViewModel, columns: tuple[Any, ...] | None) -> Matrix:
    if view.is_labels != isinstance(model, Categories):
        was = "features (2-D)" if view.is_labels else "labels (1-D)"
        raise ValueError(f"{view.name} was fitted as {was}, and must be given that way.")
    if isinstance(model, Categories):
        return model.codes(view.values)
    width = len(model.projection.origin)
    if view.values.shape[1] != width:
        raise ValueError(
            f"{view.name} has {view.values.shape[1]} features, but was fitted with {width}."
        )
    if columns is None or view.columns is None or view.columns == columns:
        return view.values
    place = {column: position for position, column in enumerate(view.columns)}
    if len(place) < width or place.keys() != set(columns):
        raise ValueError(f"The columns of {view.name} aren't those that it was fitted with.")
    return view.values[:, [place[column] for column in columns]]
