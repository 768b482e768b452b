"""The coordinates in which a view of features is clustered."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from krafty_lib.method.arrays import Floats, Matrix, unit_rows
from krafty_lib.method.svd import Projection, leading_axes, scale_rows
from krafty_lib.method.views.preparation import PreparedView

# Axes are learnt from this many rows, and the columns' middles, spreads and steps from fewer.
AXES_ROWS, SAMPLE_ROWS = 10_000, 1000
# In axes past these, noise outweighs signal.
MOST_AXES, ROWS_PER_AXIS = 32, 5
# Features are taken to be in different units if one spreads this many times more than another.
UNEVEN_SPREADS = 10.0
# This share of the values at each end is left out of a spread, or one absurd value would set it.
TRIMMED = 0.01
# Principal components have no correlation above this, and their sizes must be kept.
UNCORRELATED = 0.1
# Rows beyond this multiple of the median radius count as if there, or outliers would take the axes.
FARTHEST = 2.0
# The share of the last topic's variance that is noise.
TOPIC_NOISE = 0.98


@dataclass(frozen=True)
class Axes(Projection):
    """A projection, with the covariance that rounding alone gives its coordinates.

    Flags and ratings look like perfectly tight clusters unless that is allowed for.
    """

    rounding: Floats
    units: Floats  # of the features; `axes` has allowed for them
    by_direction: bool = False  # short texts lie near the middle, whatever their topic

    def __call__(self, rows: Matrix) -> Floats:
        points = super().__call__(rows)
        return unit_rows(points, 1e-9) if self.by_direction else points


def view_axes(view: PreparedView, n_clusters: int | None) -> Axes:
    """Enough axes to hold `n_clusters`, if those are known, and few enough to leave out noise."""
    rows, weights = view.sample(AXES_ROWS)
    n_axes = max(n_clusters or 2, min(MOST_AXES, len(weights) // ROWS_PER_AXIS))
    if view.is_free_of_noise:
        return _principal_axes(rows, weights, len(weights), view.may_rescale)
    if view.is_text:
        return _topic_axes(rows, weights, n_axes)
    return _principal_axes(rows, weights, n_axes, view.may_rescale)


def _principal_axes(rows: Matrix, weights: Floats, n_axes: int, may_rescale: bool) -> Axes:
    """Project on the main axes, at a scale where the median row lies one from the middle."""
    steps, units = np.zeros(rows.shape[1]), np.ones(rows.shape[1])
    if sparse.issparse(rows):
        # Centring would fill the matrix, so the mean takes up one more axis.
        origin, centred, n_axes = weights @ rows / weights.sum(), rows, n_axes + 1
    else:
        ordered = np.sort(rows[:SAMPLE_ROWS], axis=0)
        origin, gaps = np.median(ordered, axis=0), np.diff(ordered, axis=0)
        steps = gaps.min(axis=0, initial=np.inf, where=gaps > 0)
        steps[np.isinf(steps)] = 0
        units = _units(rows[:SAMPLE_ROWS], ordered) if may_rescale else units
        centred = (rows - origin) / units
    largest = abs(centred).max()
    if not largest:
        return Axes(origin, np.zeros((len(origin), 1)), np.zeros((1, 1)), units)
    centred = centred / largest  # squares must neither overflow nor vanish
    radii = np.sqrt((centred**2).sum(axis=1))
    typical = np.median(radii[radii > 0])
    pulls = np.sqrt(weights) / np.maximum(radii / (FARTHEST * typical), 1)
    axes = leading_axes(scale_rows(centred, pulls / typical), n_axes)
    axes = axes / (typical * largest * units[:, None])
    stepped = axes * steps[:, None]
    return Axes(origin, axes, stepped.T @ stepped / 12, units)  # a step's error is uniform


def _topic_axes(words: Matrix, weights: Floats, n_axes: int) -> Axes:
    """Project texts on their topics, and keep only the direction."""
    main = _principal_axes(words, weights, n_axes, may_rescale=False)
    if main.axes.shape[1] < 2:
        return main
    # How near a text comes to the mean one tells its length, and not its topic.
    mean = main.origin / np.linalg.norm(main.origin)
    axes = main.axes[:, 1:] - np.outer(mean, mean @ main.axes[:, 1:])
    points = scale_rows(words @ axes, np.sqrt(weights))
    variances, rotation = np.linalg.eigh(points.T @ points)
    # The last axis is taken for noise, of which each of the others holds as much.
    signal = 1 - TOPIC_NOISE * max(variances[0], 0) / np.maximum(variances, 1e-12)
    axes = axes @ rotation * np.sqrt(signal)
    return Axes(main.origin, axes, main.rounding[1:, 1:], main.units, by_direction=True)


def _units(rows: Floats, ordered: Floats) -> Floats:
    """Each column's own spread if the columns seem to be in different units, and otherwise one."""
    cut = int(TRIMMED * len(rows))
    low, high = ordered[cut], ordered[-1 - cut]
    ranges = np.where(high > low, high - low, 1)
    trimmed = (np.clip(rows, low, high) - low) / ranges
    deviations = trimmed.std(axis=0)
    # A column that is mostly one value has a tiny spread, which must not blow it up.
    offsets = np.sort(np.abs(ordered - ordered[len(rows) // 2]), axis=0)
    middle = len(rows) - 1 - np.count_nonzero(offsets, axis=0) // 2
    spreads = np.maximum(deviations * ranges, offsets[middle, np.arange(len(middle))] / 2)
    varied = spreads[spreads > 0]
    if not len(varied) or varied.max() < UNEVEN_SPREADS * varied.min():
        return np.ones(len(spreads))
    if 2 < len(spreads) < len(rows) and deviations.all() and _are_components(trimmed, spreads):
        return np.ones(len(spreads))
    return np.asarray(np.where(spreads > 0, spreads, varied.max()))


def _are_components(rows: Floats, spreads: Floats) -> bool:
    """Whether the columns are uncorrelated and shrink from first to last."""
    correlations = np.corrcoef(rows, rowvar=False) - np.eye(len(spreads))
    is_falling = (spreads[1:] < 1.2 * spreads[:-1]).all()
    return bool(is_falling and np.sqrt((correlations**2).mean()) < UNCORRELATED)
