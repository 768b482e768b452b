"""A scree that is averaged over time, and the number of clusters at its elbow."""

import numpy as np

from krafty_lib.method.arrays import Floats
from krafty_lib.method.joint.elbow import elbows
from krafty_lib.method.tracking.space import JointSpace

# The scree's greatest length. Where it falls smoothly, the elbow lies at about a quarter of this.
LENGTH = 60
# Values under this share of the largest are as good as zero.
FLOOR = 0.08
# A cliff is a fall of this much in the logarithms, a halving, within two steps. A fall counts by
# the share of the sum of squares that lies above it.
CLIFF = 0.7


class RunningScree:
    """The singular values of one space after another, as a mean in which the older fade."""

    def __init__(self, memory: float, least_length: int = 1) -> None:
        self._memory, self._least_length = memory, least_length
        self._time: float | None = None
        self._mean = np.zeros(max(LENGTH, least_length))

    def update(self, space: JointSpace, weights: Floats, time: float) -> Floats:
        """The scree so far. It ends at the first zero, or where clusters would average two rows."""
        kept = 0 if self._time is None else self._memory ** (time - self._time)
        values = space.singular_values(weights, len(self._mean))
        self._mean = kept * self._mean + (1 - kept) * values
        self._time = time
        length = 1 + min(_count_above_floor(self._mean), len(space) // 2)
        return self._mean[: max(length, min(self._least_length, len(space)))]


def count_clusters(scree: Floats) -> int:
    """The elbow of the scree's logarithms: its steepest cliff, or else Zhu and Ghodsi's first.

    On a plain scale an elbow follows the few largest clusters, however clear the gap after the
    small ones. The first value is the rows' mean, so the fall after it counts as no cliff.

    >>> count_clusters(np.array([0.9, 0.3, 0.25, 0.2, 0.05, 0.04, 0.04]))
    4
    """
    if (most := _count_above_floor(scree)) <= 1:
        return 1
    logs = np.log(np.maximum(scree, FLOOR * scree[0]))
    falls = np.zeros(len(logs) + 1)  # with a zero to either side
    falls[2:-1] = logs[1:-1] - logs[2:]
    falls, beside = falls[1:-1], np.maximum(falls[:-2], falls[2:])
    above = np.cumsum(scree**2)[:-1] / (scree @ scree)
    cliffs = np.where((falls + beside) * above > CLIFF, falls, 0)
    return min(int(cliffs.argmax()) + 1 if cliffs.any() else elbows(logs, 1)[0], most)


def _count_above_floor(scree: Floats) -> int:
    return int(np.count_nonzero(scree > FLOOR * scree[0]))
