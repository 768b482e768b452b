"""From the K cells that are kept to a cluster for every row."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from krafty_lib.method.arrays import Floats, Ints, Matrix
from krafty_lib.method.mixture.cell_model import MOST_CELLS, CellModel, Evidence
from krafty_lib.method.results import Assigner
from krafty_lib.method.views.cell_table import CellTable, cell_hashes
from krafty_lib.method.views.clustered_views import ViewModel


@dataclass(frozen=True)
class ByLikelihood(Assigner):
    """Each row goes to its likeliest cell."""

    views: Sequence[ViewModel]
    view_weights: Floats
    model: CellModel

    def __len__(self) -> int:
        return len(self.model)

    def probabilities(self, rows: Sequence[Matrix]) -> Floats:
        return self.model.memberships(Evidence.of(self.views, rows, self.view_weights))[0].T


@dataclass(frozen=True)
class ByCell(ByLikelihood):
    """Each row follows its cell. Where that has no cluster, likelihood decides."""

    table: CellTable
    clusters: Ints  # of each cell, or -1

    def __call__(self, rows: Sequence[Matrix]) -> tuple[Ints, Floats]:
        if any(part.ndim > 1 for part in rows):
            return self._assign(rows)
        # Rows of labels repeat, so each combination is weighed once.
        _, firsts, repeats = np.unique(cell_hashes(rows), return_index=True, return_inverse=True)
        labels, confidence = self._assign([part[firsts] for part in rows])
        return labels[repeats], confidence[repeats]

    def _assign(self, rows: Sequence[Matrix]) -> tuple[Ints, Floats]:
        own = [view.labels(part) for view, part in zip(self.views, rows, strict=True)]
        cells = self.table.find(own)
        labels, confidence = np.where(cells < 0, -1, self.clusters[cells]), np.ones(len(cells))
        # Weighing every row against very many clusters would take quadratic time.
        weighed = np.flatnonzero((labels < 0) | (len(self) <= MOST_CELLS))
        labels[weighed], confidence[weighed] = self.completed(
            [part[weighed] for part in rows], labels[weighed]
        )
        return labels, confidence


def kept_cells(table: CellTable, model: CellModel) -> Ints:
    """The cluster of each cell of the table: its own if the model keeps it, otherwise -1."""
    clusters = np.full(len(table), -1)
    clusters[table.find(list(model.cells.T))] = np.arange(len(model))
    return clusters
