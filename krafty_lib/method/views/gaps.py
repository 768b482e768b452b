"""Missing cells, filled from the rows that are most alike in the cells that are there."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from sklearn.impute import KNNImputer

from krafty_lib.method.arrays import Bools, Floats, Matrix


def absent_rows(matrix: Matrix) -> Bools:
    """The rows that a view lacks altogether."""
    if matrix.ndim == 1:
        return np.asarray(matrix < 0)
    if sparse.issparse(matrix):  # filling in a sparse row would make it dense
        return np.asarray(np.isnan(matrix @ np.zeros(matrix.shape[1])))
    absent = np.isnan(matrix[:, 0])
    absent[absent] = np.isnan(matrix[absent]).all(axis=1)
    return np.asarray(absent)


@dataclass(frozen=True)
class Donors:
    """A sample of rows, which may have gaps of their own."""

    rows: Floats

    def filled(self, rows: Floats) -> Floats:
        """Fill the gaps, but leave an empty row empty. Without gaps, nothing is copied."""
        if not np.isnan(rows.min()):
            return rows
        donors = np.where(np.isnan(self.rows).all(axis=0), 0, self.rows)
        origin = np.nanmean(donors, axis=0)
        spreads = np.nanmean(np.abs(donors - origin), axis=0)
        units = np.where(spreads > 0, spreads, 1)
        guesses = KNNImputer().fit((donors - origin) / units).transform((rows - origin) / units)
        is_gap = np.isnan(rows) & ~absent_rows(rows)[:, None]
        return np.where(is_gap, guesses * units + origin, rows)
