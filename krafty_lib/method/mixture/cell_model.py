"""The likelihood of the views together: a mixture over cells of their contingency table.

A row belongs to one cell. Each view shows that cell's cluster or, at the view's rate of
mislabelling, any other. The likelihoods of all cells are the Khatri-Rao product of the views' own.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from krafty_lib.method.arrays import Floats, Ints, Matrix, softmax
from krafty_lib.method.views.clustered_views import ViewModel

# Likelihoods are weighed for this many cells at most; past that, views count as hard labels.
MOST_CELLS = 1000
# No view is trusted without limit, which keeps every logarithm finite.
LEAST_RATE = 1e-30
# Where the data can't tell which view is wrong, EM keeps the ratio that it starts from. Labels take
# the blame, since features have their overlap to explain strays.
LABEL_RATE, FEATURE_RATE = 0.05, 0.005
# Views that are wrong more often than this on average aren't noisy; they disagree.
MOST_MISLABELLING = 0.35
MAX_ITERATIONS = 30
# EM stops at this gain in log-likelihood per row.
TOLERANCE = 1e-4


@dataclass(frozen=True)
class Evidence:
    """What each view says of some rows: label codes, or (clusters, rows) likelihoods."""

    observed: Sequence[Any]
    counts: Sequence[int]
    powers: Floats | None = None  # the views' weights

    @classmethod
    def of(
        cls, models: Sequence[ViewModel], rows: Sequence[Matrix], powers: Floats | None = None
    ) -> Self:
        observed = [model.likelihoods(part) for model, part in zip(models, rows, strict=True)]
        return cls(observed, [len(model) for model in models], powers)


@dataclass(frozen=True)
class CellModel:
    cells: Ints  # (K, views)
    shares: Floats
    rates: Floats  # of mislabelling, per view

    @classmethod
    def faithful(cls, cells: Ints, sizes: Floats) -> Self:
        """The model in which no view mislabels."""
        return cls(cells, sizes / sizes.sum(), np.full(cells.shape[1], LEAST_RATE))

    def __len__(self) -> int:
        return len(self.cells)

    @property
    def is_coherent(self) -> bool:
        return bool(self.rates.mean() <= MOST_MISLABELLING)

    def _odds(self, view: int, count: int) -> tuple[float, float]:
        """The chances that a view of `count` clusters shows the right one, and a given other."""
        rate = float(self.rates[view])
        return 1 - rate, rate / max(count - 1, 1)

    def log_likelihoods(self, evidence: Evidence) -> Floats:
        """The (K, rows) log-likelihoods, before the cells' shares."""
        total: Any = 0.0
        for view, (seen, count) in enumerate(zip(evidence.observed, evidence.counts, strict=True)):
            right, wrong = self._odds(view, count)
            column = self.cells[:, view]
            if seen.ndim == 1:
                own = np.where(column[:, None] == seen, np.log(right), np.log(wrong))
            else:
                own = np.log(wrong + (right - wrong) * seen)[column]
            total = total + (own if evidence.powers is None else own * evidence.powers[view])
        return np.asarray(total)

    def memberships(self, evidence: Evidence) -> tuple[Floats, Floats]:
        """Each row's (K, rows) probabilities, and its log-likelihood."""
        return softmax(self.log_likelihoods(evidence) + np.log(self.shares)[:, None])

    def with_mislabelling(self, evidence: Evidence, weights: Floats) -> tuple[Self, float]:
        """Fit the rates and shares by EM; also return the log-likelihood."""
        n = weights.sum()
        rates = [LABEL_RATE if seen.ndim == 1 else FEATURE_RATE for seen in evidence.observed]
        model = replace(self, rates=np.array(rates))
        members, likelihoods = model.memberships(evidence)
        for _ in range(MAX_ITERATIONS):
            before = likelihoods @ weights
            model = model._refitted(evidence, members * weights)
            members, likelihoods = model.memberships(evidence)
            if likelihoods @ weights - before < TOLERANCE * n:
                break
        return model, float(likelihoods @ weights)

    def _refitted(self, evidence: Evidence, members: Floats) -> Self:
        """EM's M step, from weighted memberships."""
        sizes = members.sum(axis=1) + 1e-12
        rates = self.rates.copy()
        for view, (seen, count) in enumerate(zip(evidence.observed, evidence.counts, strict=True)):
            column = self.cells[:, view]
            if seen.ndim == 1:
                astray = column[:, None] != seen
            else:
                right, wrong = self._odds(view, count)
                astray = (wrong * (1 - seen) / (wrong + (right - wrong) * seen))[column]
            # A view that is wrong more often than chance would still be read as a guide.
            rates[view] = min(np.vdot(members, astray) / sizes.sum(), 1 - 1 / count)
        return replace(self, shares=sizes / sizes.sum(), rates=np.maximum(rates, LEAST_RATE))
