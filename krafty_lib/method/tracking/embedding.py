"""Turns a view of any kind into rows whose inner products say how alike they are."""

from typing import Any, Literal, TypeAlias

import numpy as np

from krafty_lib.method.arrays import Floats, Ints, indicators, unit_rows
from krafty_lib.method.core.kmeans import squared_distances
from krafty_lib.method.core.product import MAX_SIDE

Likeness: TypeAlias = Literal["distance", "cosine", "inner"]

# How Python, NumPy and pandas print a missing value.
MISSING = {"None", "nan", "<NA>", "NaT"}

# The Gaussian kernel is approximated from this many rows (Nyström's method).
MAX_LANDMARKS = 200
# Its likeness falls to 1/e at this share of the mean squared distance between rows.
BANDWIDTH = 0.7
# Axes of the kernel under this share of the first are dropped.
WEAKEST_AXIS = 1e-4


def embed(view: Any, likeness: Likeness, name: str) -> Floats:
    """A 1-D view holds labels; any other has a row of numbers for each object."""
    values = np.asarray(view.toarray() if hasattr(view, "toarray") else view)
    if values.ndim not in (1, 2) or not values.size:
        raise ValueError(f"{name} must be labels or a table, not of shape {values.shape}.")
    if values.ndim == 1:
        # In a list with text, NumPy would turn NaN and numbers into text too.
        is_text = values.dtype.kind == "U"
        return _one_hot(np.asarray(view, dtype=object) if is_text else values, name)
    try:
        numbers = values.astype(float, copy=False)
    except (TypeError, ValueError) as error:
        raise ValueError(f"{name} must hold numbers: {error}") from None
    if not np.isfinite(numbers).all():
        raise ValueError(f"{name} contains NaN or infinity; leave such rows out of this update.")
    if likeness == "inner":
        return numbers
    if likeness == "distance":
        return unit_rows(_gaussian_features(numbers))
    # Rows of zeros have no direction, and are like each other.
    return np.column_stack([unit_rows(numbers), ~numbers.any(axis=1)])


def evenly_spaced(n_rows: int, most: int) -> Ints:
    """All positions, or `most` of them from the first to the last."""
    return np.arange(n_rows) if n_rows <= most else np.linspace(0, n_rows - 1, most).astype(np.intp)


def _one_hot(labels: Any, name: str) -> Floats:
    if labels.dtype.kind == "f" and (labels != np.round(labels)).any():
        raise ValueError(
            f"{name} is 1-D, so it must hold labels, but it has fractions or NaN. "
            "Pass a measurement as a column, of shape (n, 1)."
        )
    positions: dict[object, int] = {}
    codes = np.array([positions.setdefault(label, len(positions)) for label in labels.tolist()])
    if any(not isinstance(label, str) and str(label) in MISSING for label in positions):
        raise ValueError(f"{name} has a missing label; leave such rows out of this update.")
    if len(positions) > MAX_SIDE:
        raise ValueError(
            f"{name} has {len(positions):,} labels, and may have at most {MAX_SIDE:,}."
        )
    return indicators(codes).T.astype(float)


def _gaussian_features(points: Floats) -> Floats:
    centred = points - points.mean(axis=0)
    scale = BANDWIDTH * 2 * np.square(centred).sum(axis=1).mean()
    if not scale:
        return np.ones((len(points), 1))
    chosen = evenly_spaced(len(points), MAX_LANDMARKS)
    kernel = np.exp(-squared_distances(centred[chosen], centred) / scale)
    values, vectors = np.linalg.eigh(kernel[:, chosen])
    kept = values > WEAKEST_AXIS * values[-1]
    features: Floats = kernel.T @ (vectors[:, kept] / np.sqrt(values[kept]))
    return features
