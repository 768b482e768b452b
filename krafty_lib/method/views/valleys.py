"""Merging groups of rows that no valley in the density keeps apart."""

import numpy as np

from krafty_lib.method.arrays import Floats, Ints, compact, unit_rows
from krafty_lib.method.views.kmeans import squared_distances

# A valley must sink below this share of the lower peak. Pieces of a flat cloud taper to about 0.7
# where they meet, and in many dimensions chance parts them further.
VALLEY_HEIGHT = 0.4
# It must do so by this many standard errors.
VALLEY_ERRORS = 1.5
# Density is counted at these stops on the way between two centres, this far to either side.
STOPS = np.linspace(0, 1, 9)
HALF_WIDTHS = (0.125, 0.25)
# Rows' worth of roundness per axis in a pair's shape; fitted freely, few rows always look apart.
RIDGE = 2.0


def merge_without_valleys(points: Floats, weights: Floats, labels: Ints) -> Ints:
    """Merge groups, nearest first, until a valley parts every two. Returns the new labels."""
    groups, labels = np.unique(labels, return_inverse=True)
    centres = np.array([np.median(points[labels == g], axis=0) for g in range(len(groups))])
    is_open = ~np.eye(len(groups), dtype=bool)  # the pairs that are yet to be tested
    is_alive = np.ones(len(groups), dtype=bool)
    gaps = squared_distances(centres, centres)
    while is_open.any():
        kept, gone = np.unravel_index(np.where(is_open, gaps, np.inf).argmin(), gaps.shape)
        is_open[kept, gone] = is_open[gone, kept] = False
        both = (labels == kept) | (labels == gone)
        along = _along(points[both], labels[both] == gone, centres[kept], centres[gone])
        if not _has_valley(along, weights[both]):
            labels[both], is_alive[gone] = kept, False
            centres[kept] = np.median(points[both], axis=0)
            gaps = squared_distances(centres, centres)
            is_open[kept] = is_open[:, kept] = is_alive
            is_open[gone] = is_open[:, gone] = is_open[kept, kept] = False
    return compact(labels)


def _along(points: Floats, is_second: Ints, start: Floats, end: Floats) -> Floats:
    """Project on Fisher's discriminant, with 0 at one centre and 1 at the other."""
    residuals = points - np.where(is_second[:, None], end, start)
    # Directions alone set the shape, so that no outlier does.
    residuals = unit_rows(residuals, 1e-12)
    axis = np.linalg.solve(residuals.T @ residuals + RIDGE * np.eye(len(start)), end - start)
    along: Floats = (points - start) @ axis / max((end - start) @ axis, 1e-30)
    return along


def _has_valley(along: Floats, weights: Floats) -> bool:
    for half_width in HALF_WIDTHS:
        counts = (np.abs(along - STOPS[:, None]) <= half_width) @ weights
        peak, valley = min(counts[:2].max(), counts[-2:].max()), counts[2:-2].min()
        # The square root of a count has a standard error of a half.
        if np.sqrt(VALLEY_HEIGHT * peak) - np.sqrt(valley) >= VALLEY_ERRORS / np.sqrt(2):
            return True
    return False
