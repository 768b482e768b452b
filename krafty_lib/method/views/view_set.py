"""The prepared views together, as every algorithm takes them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np

from krafty_lib.method.arrays import Floats, Matrix
from krafty_lib.method.views.categories import Categories
from krafty_lib.method.views.fingerprints import DistinctRows, Hashes, combined, view_order
from krafty_lib.method.views.preparation import PreparedView
from krafty_lib.method.views.principal_axes import Axes, view_axes


@dataclass(frozen=True)
class ViewSet:
    """The views in an order that depends on their contents alone."""

    order: tuple[int, ...]  # each one's position among the views as given
    views: tuple[PreparedView, ...]
    counts: tuple[int | None, ...]  # of each view's clusters, where the user gave one
    view_weights: Floats  # the greatest is one
    given_weights: Floats  # of the rows

    @classmethod
    def of(
        cls,
        views: Sequence[PreparedView],
        counts: Sequence[int | None],
        view_weights: Floats,
        weights: Floats,
    ) -> Self:
        for view, count in zip(views, counts, strict=True):
            if count and not view.categories and count > len(view.distinct):
                raise ValueError(
                    f"{view.name} has {len(view.distinct)} distinct rows, too few for {count} "
                    "clusters."
                )
        order = view_order([view.hashes for view in views], weights)
        # A view of weight zero has been blanked already, and needs no more discounting.
        relative = np.where(view_weights > 0, view_weights / view_weights.max(), 1)
        in_order = tuple(views[v] for v in order), tuple(counts[v] for v in order)
        return cls(tuple(order), *in_order, relative[order], weights)

    def __len__(self) -> int:
        return len(self.views)

    def as_given(self, items: Sequence[Any]) -> list[Any]:
        """Put one item per view back in the user's order."""
        return [items[position] for position in np.argsort(self.order)]

    def described(self, numbers: Sequence[int]) -> str:
        pairs = self.as_given(list(zip(self.views, numbers, strict=True)))
        return ", ".join(f"{view.name} has {number:,}" for view, number in pairs)

    @property
    def rows(self) -> list[Matrix]:
        return [view.values for view in self.views]

    @cached_property
    def spaces(self) -> list[Categories | Axes]:
        """What each view's rows are compared in: its categories, or its principal axes."""
        pairs = zip(self.views, self.counts, strict=True)
        return [view.categories or view_axes(view, count) for view, count in pairs]

    @cached_property
    def weights(self) -> Floats:
        """The weights of the rows that are in every view, and zero for the others."""
        weights: Floats = np.minimum.reduce([view.weights for view in self.views])
        return weights

    @cached_property
    def n_complete(self) -> int:
        return int(np.count_nonzero(self.weights))

    @cached_property
    def row_hashes(self) -> Hashes:
        return combined([view.hashes for view in self.views])

    @cached_property
    def distinct(self) -> DistinctRows:
        """The distinct rows that are in every view."""
        return DistinctRows.among(self.row_hashes, self.weights)

    @cached_property
    def distinct_in_any(self) -> DistinctRows:
        weights = np.maximum.reduce([view.weights for view in self.views])
        return DistinctRows.among(self.row_hashes, weights)
