"""The views' contingency table: the Khatri-Rao product of their labels, in O(n)."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from krafty_lib.method.arrays import Floats, Ints
from krafty_lib.method.views.fingerprints import DistinctRows, Hashes, combined, row_hashes


@dataclass(frozen=True)
class CellTable:
    """The occupied cells, heaviest first. The product's singular values are sqrt(sizes)."""

    cells: Ints  # (cells, views): each cell's label in each view
    sizes: Floats
    distinct: DistinctRows  # the same cells in the order of their hashes, for look-up
    ranks: Ints  # where each of those stands in `cells`

    @classmethod
    def of(cls, labels: Sequence[Ints], weights: Floats) -> Self:
        distinct = DistinctRows.among(cell_hashes(labels), weights)
        cells = np.column_stack([column[distinct.rows] for column in labels])
        # Of two cells that tie, the one in smaller view clusters is less likely to be a spill.
        crowding = np.sum([np.bincount(v, distinct.weights)[v] for v in cells.T + 1], axis=0)
        order = np.lexsort((crowding, -distinct.weights))
        return cls(cells[order], distinct.weights[order], distinct, np.argsort(order))

    def __len__(self) -> int:
        return len(self.cells)

    def find(self, labels: Sequence[Ints]) -> Ints:
        """Each row's cell, or -1 where that cell is empty."""
        places = self.distinct.find(cell_hashes(labels))
        return np.where(places < 0, -1, self.ranks[places])

    def positions_among(self, kept: Ints) -> Ints:
        """Where each cell stands among the `kept` ones, or -1."""
        positions = np.full(len(self), -1)
        positions[self.find(list(kept.T))] = np.arange(len(kept))
        return positions


def cell_hashes(labels: Sequence[Ints]) -> Hashes:
    return combined([row_hashes(column) for column in labels])
