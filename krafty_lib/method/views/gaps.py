"""Missing cells, filled from the rows that are most alike in the cells that are there."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse

from krafty_lib.method.arrays import Bools, Floats, Matrix, row_blocks

# A gap takes the mean of this many rows.
DONORS_PER_GAP = 5


def absent_rows(matrix: Matrix) -> Bools:
    """The rows that a view lacks altogether."""
    if matrix.ndim == 1:
        return np.asarray(matrix < 0)
    if sparse.issparse(matrix):  # filling in a sparse row would make it dense
        return np.asarray(np.isnan(matrix @ np.zeros(matrix.shape[1])))
    absent = np.isnan(matrix[:, 0])
    absent[absent] = np.isnan(matrix[absent]).all(axis=1)
    return np.asarray(absent)


def masked_squares(rows: Floats, references: Floats) -> Floats:
    """The squared distances over the cells that each row has, less a constant for each row."""
    is_known = ~np.isnan(rows)
    squares: Floats = is_known @ (references**2).T - 2 * np.where(is_known, rows, 0) @ references.T
    return squares


@dataclass(frozen=True)
class Donors:
    """Rows without gaps, in standard units."""

    rows: Floats
    origin: Floats
    units: Floats

    @classmethod
    def among(cls, rows: Floats, *, standardise: bool = True) -> Self:
        rows = np.where(np.isnan(rows).all(axis=0), 0, rows)
        has_gaps = np.isnan(rows).any()
        origin = np.nanmedian(rows, axis=0) if has_gaps else rows.mean(axis=0)
        spreads = np.nanmean(np.abs(rows - origin), axis=0)
        units = np.where((spreads > 0) & standardise, spreads, 1)
        rough = cls(np.nan_to_num((rows - origin) / units), origin, units)
        return cls((rough.filled(rows) - origin) / units, origin, units) if has_gaps else rough

    def filled(self, rows: Floats) -> Floats:
        """Fill the gaps, but leave an empty row empty. Without gaps, nothing is copied."""
        gaps = np.concatenate([np.isnan(rows[b]).any(axis=1) for b in row_blocks(*rows.shape)])
        if not gaps.any():
            return rows
        open_rows = np.flatnonzero(gaps & ~absent_rows(rows))
        filled, count = rows.astype(float), min(DONORS_PER_GAP, len(self.rows))
        for block in row_blocks(len(open_rows), len(self.rows)):
            own = filled[open_rows[block]]
            squares = masked_squares((own - self.origin) / self.units, self.rows)
            nearest = np.sort(np.argpartition(squares, count - 1, axis=1)[:, :count], axis=1)
            guesses = self.rows[nearest].mean(axis=1) * self.units + self.origin
            filled[open_rows[block]] = np.where(np.isnan(own), guesses, own)
        return filled
