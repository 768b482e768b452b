"""How many clusters one view has, when nobody says.

BIC finds how many round pieces describe the view. It cuts a long, skewed or flat cluster into
several, so pieces then merge unless the rows thin out between them.
"""

from itertools import combinations

import numpy as np

from krafty_lib.method.arrays import Floats, Ints
from krafty_lib.method.mixture import Mixture, Scored, round_mixture

# Past eight the steps widen: merging repairs an overshoot.
PIECE_COUNTS = (1, 2, 3, 4, 5, 6, 7, 8, 10, 12, 15, 19, 24, 30, 38, 48, 60, 80)
# The search ends after this many counts in a row that don't improve on the best.
PATIENCE = 3
# A stuck start costs one more piece, which merging repairs too, so a few starts are enough.
STARTS = 3
ROWS_PER_PIECE = 3
# A valley must be this many standard errors below the lower of its two peaks.
VALLEY_DEPTH = 2.0


def pieces(points: Floats, weights: Floats, rng: np.random.Generator) -> Mixture:
    """The mixture of round pieces that BIC prefers."""
    fits: list[Scored] = []
    best = 0
    for k in PIECE_COUNTS:
        if fits and (k * ROWS_PER_PIECE > len(points) or len(fits) - best > PATIENCE):
            break
        fits.append(round_mixture(points, weights, k, STARTS, rng))
        best = int(np.argmax([fit.score for fit in fits]))
    return fits[best].mixture


def merge_pieces(points: Floats, weights: Floats, labels: Ints) -> list[Ints]:
    """Merge groups of rows, nearest first, until a valley parts every two."""
    groups = {int(label): np.flatnonzero(labels == label) for label in np.unique(labels)}
    centres = {label: np.median(points[rows], axis=0) for label, rows in groups.items()}
    untested = set(combinations(groups, 2))
    while untested:
        pair = min(untested, key=lambda p: (np.linalg.norm(centres[p[0]] - centres[p[1]]), p))
        untested.remove(pair)
        kept, gone = pair
        if _valley_depth(points, weights, groups[kept], groups[gone]) < VALLEY_DEPTH:
            groups[kept] = np.append(groups[kept], groups.pop(gone))
            centres[kept] = np.median(points[groups[kept]], axis=0)
            untested = {p for p in untested if gone not in p}
            untested |= {p for p in combinations(groups, 2) if kept in p}
    return list(groups.values())


def _valley_depth(points: Floats, weights: Floats, first: Ints, second: Ints) -> float:
    """How far the density sinks on the way from one group to the other, in standard errors."""
    both = np.append(first, second)
    start, end = np.median(points[first], axis=0), np.median(points[second], axis=0)
    step = end - start
    if not step.any():
        return 0.0
    axis = _fisher_axis(np.vstack([points[first] - start, points[second] - end]), step)
    offsets = points - start
    along = offsets @ axis / (step @ axis)  # 0 at one centre, 1 at the other
    offsets -= along[:, None] * step
    aside = np.einsum("ij,ij->i", offsets, offsets)
    # Every row in a tube around the path counts: the two groups alone would taper where they
    # meet a third, and look like a valley.
    width = max(np.quantile(aside[first], 0.9), np.quantile(aside[second], 0.9))
    in_tube = aside <= width + 1e-12
    in_tube[both] |= points.shape[1] > 3
    depths = []
    for reach in (0.125, 0.25):
        stops = np.linspace(0, 1, 9)
        counts = (np.abs(along[in_tube] - stops[:, None]) <= reach) @ weights[in_tube]
        peak = min(counts[:2].max(), counts[-2:].max())
        # Square roots of counts have a standard error of a half.
        depths.append(np.sqrt(2) * (np.sqrt(peak) - np.sqrt(counts[2:-2].min())))
    return float(max(depths))


def _fisher_axis(residuals: Floats, step: Floats) -> Floats:
    """The direction that best tells two groups apart; plain `step` while rows are few."""
    n, d = residuals.shape
    lengths = np.linalg.norm(residuals, axis=1, keepdims=True)
    directions = residuals / np.maximum(lengths, 1e-12)  # so that no outlier sets the shape
    axis: Floats = np.linalg.solve(directions.T @ directions + 2 * np.eye(d), step)
    return axis
