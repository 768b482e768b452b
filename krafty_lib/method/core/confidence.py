"""How firmly rows sit in their clusters."""

import numpy as np

from krafty_lib.method.arrays import Floats, Ints, indicators, softmax


def cluster_chances(squared_distances: Floats, variance: float) -> Floats:
    """Each cluster's (k, n) chance for each row, if all were round normals of one `variance`."""
    return softmax(squared_distances / (-2 * variance))[0]


def confidence_and_stability(chances: Floats, labels: Ints) -> tuple[Floats, Floats]:
    """Each row's chance of its own label, and each cluster's expected overlap with itself."""
    members = indicators(labels, len(chances))
    kept = (chances * members).sum(axis=1)
    either = np.where(members, 1, chances).sum(axis=1)
    return chances[labels, np.arange(len(labels))], kept / either
