"""The coordinates in which a view of features is clustered."""

import numpy as np
from scipy import sparse

from krafty_lib.method.arrays import Floats, Matrix
from krafty_lib.method.svd import Projection, scale_rows, top_spectrum

# Features may be in different units if the widest spreads this many times more than the narrowest.
UNEVEN_SPREADS = 10.0
# Rows beyond this multiple of the median radius count as if there, or outliers would take the axes.
FARTHEST = 2.0


def is_mostly_ties(rows: Matrix) -> bool:
    """Whether most entries equal their column's median, as counts and flags do.

    A flexible mixture would spend itself on those spikes and not on the clusters.
    """
    if sparse.issparse(rows):
        return True
    ties = rows == np.median(rows, axis=0)
    varied = ~ties.all(axis=0)
    return bool(2 * ties[:, varied].sum() > len(rows) * varied.sum())


def plausible_units(rows: Matrix) -> list[Floats | None]:
    """The units in which to try the features: as given (None), and each in its own spread."""
    if sparse.issparse(rows):
        return [None]
    deviations = np.abs(rows - np.median(rows, axis=0))
    spreads = np.where(deviations.any(axis=0), np.median(deviations, axis=0), np.nan)
    # A feature that is mostly one value (a count, a flag) would be blown up by its tiny spread.
    if np.isnan(spreads).all() or not spreads.all():
        return [None]
    if np.nanmax(spreads) < UNEVEN_SPREADS * np.nanmin(spreads):
        return [None]
    return [None, np.where(np.isnan(spreads), np.inf, spreads)]


def principal_axes(
    rows: Matrix, weights: Floats, n_axes: int, units: Floats | None = None
) -> Projection:
    """Project on the main axes, at a scale where the median row lies one from the middle."""
    if sparse.issparse(rows):
        # Centring would fill the matrix, so the mean takes up one more axis.
        origin, centred, n_axes = weights @ rows / weights.sum(), rows, n_axes + 1
    else:
        origin = np.median(rows, axis=0)
        centred = rows - origin if units is None else (rows - origin) / units
    largest = abs(centred).max()
    if not largest:
        return Projection(origin, np.zeros((len(origin), 1)))
    radii = np.sqrt(((centred / largest) ** 2).sum(axis=1))
    typical = np.median(radii[radii > 0])
    pulls = np.sqrt(weights) / np.maximum(radii / (FARTHEST * typical), 1)
    axes = top_spectrum(scale_rows(centred, pulls), n_axes)[1] / (typical * largest)
    return Projection(origin, axes if units is None else axes / units[:, None])
