"""A scree that is averaged over time, so that K follows a trend and not one time's noise."""

import numpy as np

from krafty_lib.method.arrays import Floats
from krafty_lib.method.core.product import JointSpace
from krafty_lib.method.core.scree import chord_elbow


class RunningScree:
    """The singular values of one space after another, as a mean in which the older fade."""

    def __init__(self, memory: float) -> None:
        self._memory, self._time = memory, -np.inf
        self._mean, self._elbow = np.zeros(0), 0

    def update(self, space: JointSpace, weights: Floats, time: float) -> tuple[Floats, int]:
        """The whole scree so far, with one value for each row of `space`, and its elbow."""
        kept = self._memory ** (time - self._time) if self._mean.size else 0
        values = space.singular_values(weights)
        mean = np.zeros(max(len(self._mean), len(space)))
        mean[: len(self._mean)] = kept * self._mean
        mean[: len(values)] += (1 - kept) * values
        self._mean, self._time = mean, time
        scree = mean[: len(space)]
        self._elbow = chord_elbow(scree, self._elbow)
        return scree, self._elbow
