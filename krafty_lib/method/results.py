"""What every algorithm is asked, and what it returns."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from krafty_lib.method.arrays import Floats, Ints, Matrix, row_blocks
from krafty_lib.method.views.clustered_views import ClusteredViews


@dataclass(frozen=True)
class Settings:
    """The parameters that all algorithms share, checked."""

    n_clusters: int | None
    n_init: int
    seed: int

    def new_rng(self) -> np.random.Generator:
        """Each step starts from the seed, so that it doesn't matter which ran before it."""
        return np.random.default_rng(self.seed)


class Assigner(ABC):
    """A fitted rule for placing rows, given as each view's codes or prepared features."""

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
        return self.completed(rows, np.full(rows[0].shape[0], -1))

    def completed(self, rows: Sequence[Matrix], settled: Ints) -> tuple[Ints, Floats]:
        """Keep the `settled` clusters, and choose those that are -1."""
        labels, confidence = settled.copy(), np.empty(len(settled))
        for block in row_blocks(len(labels), len(self)):
            odds = self.probabilities([part[block] for part in rows])
            labels[block] = np.where(labels[block] < 0, odds.argmax(axis=1), labels[block])
            confidence[block] = odds[np.arange(len(odds)), labels[block]]
        return labels, np.minimum(confidence, 1)


@dataclass(frozen=True)
class Solution:
    """The joint clusters, and the views' own as they ended up."""

    clustered: ClusteredViews
    scree: Floats
    assign: Assigner
    labels: Ints
    confidence: Floats
    embedding: Floats | None = None
