"""How firmly rows sit in their clusters, if their distances to the centres were perturbed.

Under Gumbel noise on the distances, the chance of each cluster being nearest is their softmax, so
nothing has to be drawn.
"""

import numpy as np

from krafty_lib.method.arrays import Floats, Ints, indicators, softmax
from krafty_lib.method.tracking.space import JointSpace, centres_of

# The scale of that noise, in squared distance between rows of length one.
NOISE = 0.08


def confidence_and_stability(
    space: JointSpace, weights: Floats, labels: Ints
) -> tuple[Floats, Floats]:
    """Each row's chance of keeping its label, and each cluster's expected overlap with itself.

    The mean of all rows competes as one more centre, so a row that its own cluster describes no
    better than that is never above a half.
    """
    members = indicators(labels)
    groups = np.vstack([members, np.ones(len(labels))]) if len(members) > 1 else members
    distances = space.squared_distances(centres_of(groups * weights))
    chances = softmax(distances / -NOISE)[0][: len(members)]
    kept = (chances * members).sum(axis=1)
    either = np.where(members, 1, chances).sum(axis=1)
    return chances[labels, np.arange(len(labels))], kept / either
