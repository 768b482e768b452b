"""Elbows of a scree, by profile likelihood.

Zhu and Ghodsi (2006), "Automatic dimensionality selection from the scree plot via the use of
profile likelihood".
"""

import numpy as np
from numpy.typing import ArrayLike

from krafty_lib.method.arrays import Floats
from krafty_lib.method.checks import check_count

# Splits whose log-likelihoods differ by rounding alone are ties, which the earlier one wins.
TIE = 1e-9


def elbows(values: ArrayLike, n: int = 2) -> list[int]:
    """Return how many of `values` lie above each of their first `n` elbows.

    Each elbow after the first splits the tail that the one before left, so fewer than `n` come
    back when fewer than two values remain. The order of `values` doesn't matter. An elbow is
    the split into two normal samples of greatest likelihood (Zhu and Ghodsi, 2006).

    >>> elbows([100, 10, 9, 8, 1, 0.9, 0.8, 0.7], n=3)
    [1, 4, 6]
    """
    check_count("n", n)
    scree = np.asarray(values, dtype=float)
    if scree.ndim != 1 or not scree.size:
        raise ValueError(f"values must be a non-empty 1-D sequence, not of shape {scree.shape}.")
    if not np.isfinite(scree).all():
        raise ValueError("values contains NaN or infinity.")
    scree = np.sort(scree)[::-1]
    found = [_first_elbow(scree)]
    while len(found) < n and len(scree) - found[-1] >= 2:
        found.append(found[-1] + _first_elbow(scree[found[-1] :]))
    return found


def _first_elbow(scree: Floats) -> int:
    """Split `scree` into the two likeliest normal samples of equal variance."""
    length = len(scree)
    if length <= 2:
        return length
    if scree[0] == scree[-1]:
        return 1
    unit = (scree - scree[-1]) / (scree[0] - scree[-1])  # keeps the sums below from cancelling
    head = np.arange(1, length + 1)
    tail = length - head
    head_sum = np.cumsum(unit)
    total = (unit**2).sum()
    squares = total - head_sum**2 / head - (head_sum[-1] - head_sum) ** 2 / np.maximum(tail, 1)
    perfect = squares <= total * 1e-14
    if perfect.any():
        return int(perfect.argmax()) + 1
    freedom = np.where(tail > 0, length - 2, length - 1)
    likelihood = -length / 2 * np.log(2 * np.pi * squares / freedom) - freedom / 2
    return int((likelihood >= likelihood.max() - TIE * length).argmax()) + 1
