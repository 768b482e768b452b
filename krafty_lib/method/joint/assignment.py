"""The last step on labels: from the K cells that are kept to a cluster for every row."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Protocol, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from krafty_lib.method.arrays import Floats, Ints, Matrix, row_blocks
from krafty_lib.method.joint.cell_model import CellModel, Evidence
from krafty_lib.method.joint.noise_floor import MOST_CELLS
from krafty_lib.method.joint.table import Table, cell_hashes
from krafty_lib.method.views.view_models import ViewModel

Merge: TypeAlias = Callable[[Ints, int], ArrayLike]


class Assigner(Protocol):
    def __call__(self, rows: Sequence[Matrix]) -> tuple[Ints, Floats]:
        """Return each row's cluster, and the confidence in it."""


@dataclass(frozen=True)
class ByLikelihood:
    """Each row goes to its likeliest cell."""

    views: Sequence[ViewModel]
    model: CellModel

    def __call__(self, rows: Sequence[Matrix]) -> tuple[Ints, Floats]:
        return self.given(rows, np.full(rows[0].shape[0], -1))

    def given(self, rows: Sequence[Matrix], settled: Ints) -> tuple[Ints, Floats]:
        """Keep the `settled` clusters, and choose those that are -1."""
        labels, confidence = settled.copy(), np.empty(len(settled))
        for block in row_blocks(len(labels), len(self.model)):
            evidence = Evidence.of(self.views, [part[block] for part in rows])
            members, _ = self.model.memberships(evidence)
            labels[block] = np.where(labels[block] < 0, members.argmax(axis=0), labels[block])
            confidence[block] = members[labels[block], np.arange(members.shape[1])]
        return labels, confidence


@dataclass(frozen=True)
class ByCell:
    """Each row follows its cell. Where that has no cluster, likelihood decides."""

    likeliest: ByLikelihood
    table: Table
    clusters: Ints  # of each cell, or -1

    def __call__(self, rows: Sequence[Matrix]) -> tuple[Ints, Floats]:
        if any(part.ndim > 1 for part in rows):
            return self._assign(rows)
        # Rows of labels repeat, so each combination is weighed once.
        hashes = cell_hashes(rows)
        _, firsts, repeats = np.unique(hashes, return_index=True, return_inverse=True)
        labels, confidence = self._assign([part[firsts] for part in rows])
        return labels[repeats], confidence[repeats]

    def _assign(self, rows: Sequence[Matrix]) -> tuple[Ints, Floats]:
        views = self.likeliest.views
        cells = self.table.find([view.labels(part) for view, part in zip(views, rows, strict=True)])
        labels = np.where(cells < 0, -1, self.clusters[cells])
        if len(self.likeliest.model) <= MOST_CELLS:
            return self.likeliest.given(rows, labels)
        # Weighing every row against so many clusters would take quadratic time.
        confidence, open_rows = np.ones(len(labels)), np.flatnonzero(labels < 0)
        if len(open_rows):
            labels[open_rows], confidence[open_rows] = self.likeliest([p[open_rows] for p in rows])
        return labels, confidence


def kept_cells(table: Table, model: CellModel) -> Ints:
    """The cluster of each cell of the table: its own if the model keeps it, otherwise -1."""
    clusters = np.full(len(table), -1)
    clusters[table.find(list(model.cells.T))] = np.arange(len(model))
    return clusters


def merged_cells(merge: Merge, cells: Ints, sizes: Floats, k: int) -> Ints:
    """Run a user's `merge`, and number its clusters from the heaviest."""
    merged = np.asarray(merge(cells, k))
    if merged.shape != (len(cells),):
        raise ValueError(
            f"final_step must return a cluster for each of the {len(cells)} cells, "
            f"not an array of shape {merged.shape}."
        )
    return by_weight(np.unique(merged, return_inverse=True)[1], sizes)


def by_weight(labels: Ints, weights: Floats) -> Ints:
    """Renumber labels from the heaviest."""
    ranks: Ints = np.argsort(np.argsort(-np.bincount(labels, weights), kind="stable"))
    return ranks[labels]
