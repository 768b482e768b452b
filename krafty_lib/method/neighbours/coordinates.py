"""All views side by side, each with the same total variance."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from krafty_lib.method.arrays import Floats, Ints, Matrix, indicators, unit_rows
from krafty_lib.method.views.fingerprints import combined, row_hashes
from krafty_lib.method.views.view_models import Clusters, ViewModel

# With this many axes or more, a row's direction from the middle says more than its distance.
FEWEST_FOR_DIRECTIONS = 8
# With fewer, outliers are drawn in to this multiple of the median radius.
FARTHEST = 4.0
# Labels beyond this many share columns.
MOST_INDICATORS = 256
SILHOUETTE_ROWS = 3000


@dataclass(frozen=True)
class ViewCoordinates:
    """One view's part. A row that the view lacks is NaN."""

    model: ViewModel
    middle: Floats | float = 0.0
    scale: float = 1.0

    @classmethod
    def fit(cls, model: ViewModel, rows: Matrix) -> Self:
        points = cls(model)(rows)
        points = points[~np.isnan(points[:, 0])]
        if not len(points):
            return cls(model)
        spread = float(np.sqrt(points.var(axis=0).sum()))
        return replace(cls(model), middle=points.mean(axis=0), scale=1 / max(spread, 1e-6))

    def __call__(self, rows: Matrix) -> Floats:
        if isinstance(self.model, Clusters):
            points = self.model.projection(rows)
            if points.shape[1] >= FEWEST_FOR_DIRECTIONS:
                points = unit_rows(points, 1e-9)
            else:
                points = FARTHEST * unit_rows(points, FARTHEST)
        else:
            width = min(len(self.model), MOST_INDICATORS)
            points = np.where(rows[:, None] < 0, np.nan, indicators(rows % width, width).T)
        return (points - self.middle) * self.scale

    @property
    def rounding(self) -> Floats:
        """The covariance that rounding alone gives these coordinates."""
        if isinstance(self.model, Clusters):
            return self.model.projection.rounding * self.scale**2
        width = min(len(self.model), MOST_INDICATORS)
        return np.eye(width) / (6 * width) * (self.scale**2 if width > 1 else 0)


def side_by_side(parts: Sequence[ViewCoordinates], rows: Sequence[Matrix]) -> Floats:
    return np.hstack([part(own) for part, own in zip(parts, rows, strict=True)])


def silhouette(models: Sequence[ViewModel], rows: Sequence[Matrix], labels: Ints) -> float:
    """The mean silhouette of a sample of the rows; 0 for one cluster, or one a row."""
    from sklearn.metrics import silhouette_score  # slow to import, and only `score` needs it

    hashes = combined([row_hashes(part) for part in rows])
    chosen = np.argsort(hashes, kind="stable")[:: 1 + len(labels) // SILHOUETTE_ROWS]
    if not 1 < len(set(labels[chosen])) < len(chosen):
        return 0.0
    rows = [part[chosen] for part in rows]
    points = side_by_side(list(map(ViewCoordinates.fit, models, rows)), rows)
    return float(silhouette_score(np.nan_to_num(points), labels[chosen]))
