"""Counts and text, brought to a scale on which distances mean something."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse

from krafty_lib.method.arrays import Floats, Matrix
from krafty_lib.method.svd import scale_rows
from krafty_lib.method.views.gaps import absent_rows

# Like word counts: this many columns or more, none negative, and at most this share not zero.
FEWEST_WORDS = 50
DENSEST_TEXT = 0.4
# Logarithms must lower the columns' mean skewness by this much. Ratings and pixels don't gain.
LEAST_SKEW_GAIN = 0.3


@dataclass(frozen=True)
class Logarithm:
    """Keeps a few large counts from outweighing the rest."""

    def __call__(self, counts: Matrix) -> Matrix:
        if sparse.issparse(counts):
            return counts.maximum(0).log1p()
        return np.log1p(np.maximum(counts, 0), dtype=float)


@dataclass(frozen=True)
class TfIdf:
    """Rare words weigh more, and each row has length one."""

    is_counts: bool
    rarity: Floats

    def fitted(self, counts: Matrix, weights: Floats) -> Self:
        is_counted = (weights > 0).astype(float)
        uses = is_counted @ (sparse.csr_array(counts) > 0)
        rarity = 1 + np.log((1 + is_counted.sum()) / (1 + uses))
        # A word of one row alone likens it to no other.
        return type(self)(self.is_counts, rarity * (uses > 1) if uses.max() > 1 else rarity)

    def __call__(self, counts: Matrix) -> Matrix:
        if not sparse.issparse(counts):  # a gap counts as no use of the word
            absent, counts = absent_rows(counts), np.nan_to_num(counts.astype(float))
            counts[absent, 0] = np.nan
        words = sparse.csr_array(counts, dtype=float, copy=True)
        uses = np.maximum(words.data, 0)
        words.data = (np.log1p(uses) if self.is_counts else uses) * self.rarity[words.indices]
        lengths = np.sqrt((words**2).sum(axis=1))
        return scale_rows(words, 1 / np.where(lengths > 0, lengths, 1))


def count_transform(sample: Matrix) -> Logarithm | TfIdf | None:
    """Choose the transform that a sample of a view's rows asks for."""
    n_rows, width = sample.shape
    entries = sample.data if sparse.issparse(sample) else sample[sample != 0]
    entries = entries[~np.isnan(entries)]
    if not len(entries) or entries.min() < 0:
        return None
    is_counts = not (entries % 1).any()
    if width >= FEWEST_WORDS and n_rows < len(entries) <= DENSEST_TEXT * n_rows * width:
        return TfIdf(is_counts, np.ones(width))
    if not is_counts or sparse.issparse(sample):
        return Logarithm() if is_counts else None
    gain = _skewness(sample) - _skewness(np.log1p(sample))
    return Logarithm() if gain > LEAST_SKEW_GAIN else None


def _skewness(rows: Floats) -> float:
    """The columns' mean absolute skewness."""
    is_known = ~np.isnan(rows)
    sizes = np.maximum(is_known.sum(axis=0), 1)
    known = np.nan_to_num(rows / np.nanmax(rows))
    centred = (known - known.sum(axis=0) / sizes) * is_known
    squares = centred * centred
    second, third = squares.sum(axis=0) / sizes, (squares * centred).sum(axis=0) / sizes
    return float(np.abs(third / np.maximum(second, 1e-30) ** 1.5).mean())
