"""Elbows of a scree: by profile likelihood, as the paper finds them, and by the chord.

Zhu and Ghodsi (2006), "Automatic dimensionality selection from the scree plot via the use of
profile likelihood".
"""

import numpy as np
from numpy.typing import ArrayLike

from krafty_lib.method.arrays import Floats
from krafty_lib.method.checks import check_count

# Splits whose log-likelihoods differ by rounding alone are ties, which the earlier one wins.
TIE = 1e-9
# A point that lies this far below the chord, as a share of the farthest, is as good an elbow.
AS_DEEP = 0.999
# A cliff is a fall of a squared value by this factor, with this much of the spread above it. With
# less, K would stop at a few dominant clusters and lump all the others.
SHEER_FALL, SHEER_SPREAD = 2, 0.75
# So is a lesser fall onto a floor of noise, which over this many values sinks by less than this.
FALL_TO_FLOOR, FLOOR_LENGTH, FLOOR_FALL = 1.3, 10, 1.5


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


def chord_elbow(singular_values: Floats, last: int = 0) -> int:
    """How many of a whole, falling scree come before the point that lies farthest below its chord.

    The chord joins the second squared value to a zero after the last. The first is left out because
    it measures the rows' mean, and not their spread. Where a cliff comes first, the elbow is there,
    since the chord would count the rubble at its foot too. Without one, many points lie almost
    equally deep, so the `last` elbow stays if it is one of them, and else takes a single step.

    >>> chord_elbow(np.array([0.9, 0.3, 0.25, 0.2, 0.05, 0.04, 0.04]))
    4
    """
    squares = (np.append(singular_values[1:], 0) / singular_values[0]) ** 2 + TIE
    if squares[0] < 2 * TIE:
        return 1
    depths = np.linspace(squares[0], TIE, len(squares)) - squares
    elbow = int((depths[1:] >= depths.max() - TIE).argmax()) + 2
    if cliff := _cliff(squares, elbow - 1):
        return cliff + 1
    if not 0 < last <= len(depths):
        return elbow
    return last if depths[last - 1] > AS_DEEP * depths.max() else last + int(np.sign(elbow - last))


def _cliff(squares: Floats, n_before: int) -> int:
    """How many `squares` lie above the steepest cliff among the first `n_before`, or 0 if none."""
    above, below = squares[:n_before], squares[1 : n_before + 1]
    falls, spread = above / below, above.cumsum()
    is_sheer = (falls > SHEER_FALL) & (spread > SHEER_SPREAD * spread[-1])
    farther = squares.take(np.arange(n_before) + 1 + FLOOR_LENGTH, mode="clip")
    has_floor = (falls > FALL_TO_FLOOR) & (below < FLOOR_FALL * farther)
    cliffs = falls * (is_sheer | has_floor)
    return int(cliffs.argmax()) + 1 if cliffs.any() else 0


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
