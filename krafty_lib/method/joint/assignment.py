"""The last step on labels: from the K cells that are kept to a cluster for every row."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import ClassVar, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from krafty_lib.method.arrays import Floats, Ints, Matrix, by_weight, compact, row_blocks
from krafty_lib.method.joint.cell_model import CellModel, Evidence
from krafty_lib.method.joint.noise_floor import MOST_CELLS
from krafty_lib.method.joint.table import CellTable, cell_hashes
from krafty_lib.method.views.view_models import ViewModel

Merge: TypeAlias = Callable[[Ints, int], ArrayLike]


class Assigner(ABC):
    """A fitted rule for placing rows, given as each view's codes or prepared features."""

    road: ClassVar[str] = "cells"

    @abstractmethod
    def __len__(self) -> int: ...

    @abstractmethod
    def probabilities(self, rows: Sequence[Matrix]) -> Floats:
        """The (rows, K) chances of each cluster."""

    def embed(self, rows: Sequence[Matrix]) -> Floats:
        """The rows in the top singular vectors. Those of Z are the clusters' indicators."""
        return self.probabilities(rows)

    def __call__(self, rows: Sequence[Matrix]) -> tuple[Ints, Floats]:
        """Return each row's cluster, and the confidence in it."""
        return self.given(rows, np.full(rows[0].shape[0], -1))

    def given(self, rows: Sequence[Matrix], settled: Ints) -> tuple[Ints, Floats]:
        """Keep the `settled` clusters, and choose those that are -1."""
        labels, confidence = settled.copy(), np.empty(len(settled))
        for block in row_blocks(len(labels), len(self)):
            odds = self.probabilities([part[block] for part in rows])
            labels[block] = np.where(labels[block] < 0, odds.argmax(axis=1), labels[block])
            confidence[block] = odds[np.arange(len(odds)), labels[block]]
        return labels, np.minimum(confidence, 1)


@dataclass(frozen=True)
class ByLikelihood(Assigner):
    """Each row goes to its likeliest cell."""

    views: Sequence[ViewModel]
    model: CellModel
    view_weights: Floats | None = None

    def __len__(self) -> int:
        return len(self.model)

    def probabilities(self, rows: Sequence[Matrix]) -> Floats:
        return self.model.memberships(Evidence.of(self.views, rows, self.view_weights))[0].T


@dataclass(frozen=True)
class ByCell(Assigner):
    """Each row follows its cell. Where that has no cluster, likelihood decides."""

    likeliest: ByLikelihood
    table: CellTable
    clusters: Ints  # of each cell, or -1

    def __len__(self) -> int:
        return len(self.likeliest)

    def probabilities(self, rows: Sequence[Matrix]) -> Floats:
        return self.likeliest.probabilities(rows)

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


def kept_cells(table: CellTable, model: CellModel) -> Ints:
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
    return by_weight(compact(merged), sizes)
