"""Missing cells, filled from the rows that are most alike in the cells that are there."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse

from krafty_lib.method.arrays import Bools, Floats, Matrix, row_blocks, smallest

# A gap takes the mean of this many rows that have the cell, from this many nearest.
DONORS_PER_GAP, CANDIDATES = 5, 40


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
    """A sample of rows in standard units. They may have gaps of their own."""

    rows: Floats
    origin: Floats
    units: Floats

    @classmethod
    def among(cls, rows: Floats, *, standardise: bool = True) -> Self:
        rows = np.where(np.isnan(rows).all(axis=0), 0, rows)
        origin = np.nanmean(rows, axis=0)
        spreads = np.nanmean(np.abs(rows - origin), axis=0)
        units = np.where((spreads > 0) & standardise, spreads, 1)
        return cls((rows - origin) / units, origin, units)

    def filled(self, rows: Floats) -> Floats:
        """Fill the gaps, but leave an empty row empty. Without gaps, nothing is copied."""
        if not np.isnan(rows.min()):
            return rows
        open_rows = np.flatnonzero(np.isnan(rows).any(axis=1) & ~absent_rows(rows))
        filled = rows.astype(float)
        has, values = 1.0 - np.isnan(self.rows), np.nan_to_num(self.rows)
        terms = np.hstack([has, -2 * values, values**2]).T
        for block in row_blocks(len(open_rows), len(values)):
            own = (filled[open_rows[block]] - self.origin) / self.units
            knows, known = 1.0 - np.isnan(own), np.nan_to_num(own)
            shared = knows @ has.T
            squares = np.hstack([known**2, known, knows]) @ terms / np.maximum(shared, 1)
            squares[shared == 0] = np.inf
            nearest = smallest(squares, min(CANDIDATES, len(values)))[0]
            row, column = np.nonzero(knows == 0)
            cells = nearest[row], column[:, None]
            gives = has[cells] * (has[cells].cumsum(axis=1) <= DONORS_PER_GAP)
            guesses = (gives * values[cells]).sum(axis=1) / np.maximum(gives.sum(axis=1), 1)
            guesses = guesses * self.units[column] + self.origin[column]
            filled[open_rows[block][row], column] = guesses
        return filled
