"""The likelihood of the views together: a mixture over cells of their contingency table.

A row belongs to one cell. Each view shows that cell's cluster or, at a rate of mislabelling, any
other. The likelihoods of all cells are the Khatri-Rao product of the views' own.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from krafty_lib.method.arrays import Floats, Ints, Matrix, softmax
from krafty_lib.method.results import Assigner
from krafty_lib.method.views.cell_table import CellTable, cell_hashes
from krafty_lib.method.views.clustered_views import Clusters, ViewModel

# Rows are weighed against this many cells at most.
MOST_CELLS = 1000
# No view is trusted without limit, which keeps every logarithm finite.
LEAST_RATE = 1e-30
# Features mislabel this much less than labels, since overlap explains most of their strays.
FEATURE_SHARE = 0.1


@dataclass(frozen=True)
class ByLikelihood(Assigner):
    """Each row goes to its likeliest cell."""

    views: Sequence[ViewModel]
    view_weights: Floats
    cells: Ints  # (K, views)
    sizes: Floats
    rate: float = LEAST_RATE

    def __len__(self) -> int:
        return len(self.cells)

    def probabilities(self, rows: Sequence[Matrix]) -> Floats:
        return softmax(self.log_likelihoods(rows) + np.log(self.sizes)[:, None])[0].T

    def log_likelihoods(self, rows: Sequence[Matrix]) -> Floats:
        """As (K, rows), before the cells' sizes."""
        total = np.zeros((len(self), rows[0].shape[0]))
        for v, view in enumerate(self.views):
            rate = self.rate * (FEATURE_SHARE if isinstance(view, Clusters) else 1)
            right, wrong = 1 - rate, rate / max(len(view) - 1, 1)
            if isinstance(view, Clusters):
                own = np.log(wrong + (right - wrong) * view.likelihoods(rows[v]))[self.cells[:, v]]
            else:
                own = np.log(wrong) + np.log(right / wrong) * (self.cells[:, v, None] == rows[v])
            total += self.view_weights[v] * own
        return total


@dataclass(frozen=True)
class ByCell(Assigner):
    """Each row follows its cell. Where that has no cluster, likelihood decides."""

    likeliest: ByLikelihood
    table: CellTable
    clusters: Ints  # of each cell of the table, or -1

    def __len__(self) -> int:
        return len(self.likeliest)

    def probabilities(self, rows: Sequence[Matrix]) -> Floats:
        return self.likeliest.probabilities(rows)

    def __call__(self, rows: Sequence[Matrix]) -> tuple[Ints, Floats]:
        own = [view.labels(part) for view, part in zip(self.likeliest.views, rows, strict=True)]
        # Rows of one cell share their result, so only the first of each is weighed.
        _, firsts, repeats = np.unique(cell_hashes(own), return_index=True, return_inverse=True)
        if any(part.ndim > 1 for part in rows):
            firsts = repeats = np.arange(len(repeats))
        cells = self.table.find([labels[firsts] for labels in own])
        labels, confidence = np.where(cells < 0, -1, self.clusters[cells]), np.ones(len(cells))
        weighed = np.flatnonzero((labels < 0) | (len(self) <= MOST_CELLS))
        labels[weighed], confidence[weighed] = self.completed(
            [part[firsts[weighed]] for part in rows], labels[weighed]
        )
        return labels[repeats], confidence[repeats]
