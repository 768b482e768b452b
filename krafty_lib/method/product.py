"""The transposed Khatri-Rao product."""

from collections.abc import Sequence
from functools import reduce

import numpy as np
from numpy.typing import ArrayLike

from krafty_lib.method.arrays import Floats


def khatri_rao(*matrices: ArrayLike | Sequence[ArrayLike]) -> Floats:
    """Row i is the Kronecker product of the matrices' rows i."""
    given = matrices[0] if len(matrices) == 1 else matrices
    arrays = [np.asarray(m, dtype=float) for m in given]
    return reduce(lambda a, b: (a[:, :, None] * b[:, None, :]).reshape(len(a), -1), arrays)
