"""All views side by side, each centred and with a total variance of one."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from sklearn.metrics import silhouette_score

from krafty_lib.method.arrays import Floats, Ints, Matrix, indicators, unit_rows
from krafty_lib.method.views.categories import Categories
from krafty_lib.method.views.fingerprints import combined, row_hashes
from krafty_lib.method.views.principal_axes import Axes

# Outliers are drawn in to this multiple of the median radius.
FARTHEST = 4.0
# Labels beyond this many share columns.
MOST_INDICATORS = 256
SILHOUETTE_ROWS = 3000


@dataclass(frozen=True)
class ViewCoordinates:
    """One view's part. A row that the view lacks is NaN."""

    space: Axes | Categories
    middle: Floats | float = 0.0
    scale: float = 1.0

    @classmethod
    def fit(cls, space: Axes | Categories, rows: Matrix) -> Self:
        points = cls(space)(rows)
        points = points[~np.isnan(points[:, 0])]
        if not len(points):
            return cls(space)
        return cls(space, points.mean(axis=0), 1 / max(np.sqrt(points.var(axis=0).sum()), 1e-6))

    def __call__(self, rows: Matrix) -> Floats:
        if isinstance(self.space, Axes):
            points = FARTHEST * unit_rows(self.space(rows), FARTHEST)
        else:
            width = min(len(self.space), MOST_INDICATORS)
            points = np.where(rows[:, None] < 0, np.nan, indicators(rows % width, width).T)
        return (points - self.middle) * self.scale

    @property
    def rounding(self) -> Floats:
        """The covariance that rounding alone gives these coordinates."""
        if isinstance(self.space, Axes):
            return self.space.rounding * self.scale**2
        width = min(len(self.space), MOST_INDICATORS)
        return np.eye(width) / (6 * width) * (self.scale**2 if width > 1 else 0)


def side_by_side(parts: Sequence[ViewCoordinates], rows: Sequence[Matrix]) -> Floats:
    return np.hstack([part(own) for part, own in zip(parts, rows, strict=True)])


def silhouette(spaces: Sequence[Axes | Categories], rows: Sequence[Matrix], labels: Ints) -> float:
    """The mean silhouette of a sample of the rows; 0 for one cluster, or one a row."""
    hashes = combined([row_hashes(part) for part in rows])
    chosen = np.argsort(hashes, kind="stable")[:: 1 + len(labels) // SILHOUETTE_ROWS]
    if not 1 < len(set(labels[chosen])) < len(chosen):
        return 0.0
    rows = [part[chosen] for part in rows]
    points = side_by_side(list(map(ViewCoordinates.fit, spaces, rows)), rows)
    return float(silhouette_score(np.nan_to_num(points), labels[chosen]))
