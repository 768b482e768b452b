"""An order of rows and views that depends on their contents alone.

Random starts, samples, ties and rounding all follow the order of the input. Sorting it by a hash
first makes every result the same, bit for bit, however the user ordered it.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from krafty_lib.method.arrays import Floats, Ints, Matrix, row_blocks

Hashes: TypeAlias = NDArray[np.uint64]


def row_hashes(values: Matrix) -> Hashes:
    """Hash each row. Zeros add nothing, so a sparse matrix hashes as its dense form does."""
    if values.ndim == 1:
        return _mix(values.astype(np.uint64) + np.uint64(2))
    salts = _mix(np.arange(1, values.shape[1] + 1, dtype=np.uint64)) | np.uint64(1)
    if sparse.issparse(values):
        totals = np.append(
            np.uint64(0), (_mix(_bits(values.data)) * salts[values.indices]).cumsum()
        )
        return _mix(np.diff(totals[values.indptr]))
    blocks = row_blocks(*values.shape)
    return _mix(np.concatenate([_mix(_bits(values[rows])) @ salts for rows in blocks]))


def view_order(hashes: Sequence[Hashes], weights: Floats) -> list[int]:
    """Order the views by what each says of the rows, beside what all of them say."""
    context = _mix(np.sum(hashes, axis=0) + _bits(weights / weights.max(), np.float32))
    digests = [int(_mix(own + context)[weights > 0].sum()) for own in hashes]
    return sorted(range(len(hashes)), key=digests.__getitem__)


def combined(hashes: Sequence[Hashes]) -> Hashes:
    """One hash per row of several views, which depends on their order."""
    total = hashes[0]
    for more in hashes[1:]:
        total = _mix(total * np.uint64(3) + more)
    return total


@dataclass(frozen=True)
class DistinctRows:
    """The distinct rows of positive weight, in the order of their hashes: a random one."""

    rows: Ints
    weights: Floats
    hashes: Hashes

    @classmethod
    def among(cls, hashes: Hashes, weights: Floats) -> Self:
        # Sorting by weight too fixes the order in which the weights of equal rows add up.
        uniform = weights.min() == weights.max()
        order = np.argsort(hashes) if uniform else np.lexsort((weights, hashes))
        order = order[weights[order] > 0]
        ordered = hashes[order]
        firsts = np.flatnonzero(np.append(True, ordered[1:] != ordered[:-1]))
        return cls(order[firsts], np.add.reduceat(weights[order], firsts), ordered[firsts])

    @classmethod
    def first(cls, hashes: Hashes, weights: Floats, size: int) -> Ints:
        """The first `size` distinct rows, or fewer, without sorting all of a long list."""
        rows = np.flatnonzero(weights)
        if len(rows) > 50 * size:
            rows = rows[hashes[rows] <= np.partition(hashes[rows], 50 * size)[50 * size]]
        return rows[cls.among(hashes[rows], weights[rows]).rows[:size]]

    def __len__(self) -> int:
        return len(self.rows)

    def find(self, hashes: Hashes) -> Ints:
        """The position of each hash in this list, or -1."""
        places = np.minimum(np.searchsorted(self.hashes, hashes), len(self) - 1)
        return np.where(self.hashes[places] == hashes, places, -1)

    def sample(self, size: int, favour: Floats | float = 1.0) -> tuple[Ints, Floats]:
        """Return up to `size` rows, and weights of mean one with which they stand for all.

        A row's chance follows its weight times its `favour`. This is priority sampling (Duffield,
        Lund and Thorup, 2007), which keeps every heavy row.
        """
        if len(self) <= size:
            return self.rows, self.weights / self.weights.mean()
        importance = self.weights / self.weights.max() * favour
        priority = importance / (self.hashes / 2.0**64 + 2.0**-64)
        threshold = np.partition(priority, -size - 1)[-size - 1]
        chosen = priority > threshold
        weights = (np.maximum(importance, threshold) / favour)[chosen]
        return self.rows[chosen], weights / weights.mean()


def _bits(numbers: Matrix, precision: type = np.float64) -> Hashes:
    plain = np.add(numbers.astype(precision, copy=False), 0.0, dtype=np.float64)  # no minus zero
    bits: Hashes = plain.view(np.uint64)
    return bits


def _mix(bits: Hashes) -> Hashes:
    """SplitMix64's finaliser, in place. It maps zero to zero."""
    bits ^= bits >> np.uint64(30)
    bits *= np.uint64(0xBF58476D1CE4E5B9)
    bits ^= bits >> np.uint64(27)
    bits *= np.uint64(0x94D049BB133111EB)
    bits ^= bits >> np.uint64(31)
    return bits
