"""The paper's model by likelihood: a mixture in each view, and the cells above the noise floor."""

from dataclasses import dataclass, replace
from typing import Self, cast

import numpy as np

from krafty_lib.method.arrays import Floats
from krafty_lib.method.core.kmeans import squared_distances
from krafty_lib.method.mixture.cells import MOST_CELLS, ByCell, ByLikelihood
from krafty_lib.method.mixture.noise_floor import CellScree
from krafty_lib.method.mixture.view_mixture import fit_view
from krafty_lib.method.results import Assigner, Settings, Solution
from krafty_lib.method.views.clustered_views import ClusteredViews, Clusters
from krafty_lib.method.views.principal_axes import Axes
from krafty_lib.method.views.view_set import ViewSet

# Residuals pass for noise while no direction has over this multiple of the variance that chance
# could give it, and their kurtosis is within this share of a normal's, plus four standard errors.
MOST_VARIANCE = 1.2
MOST_KURTOSIS = 0.03
# Enough round clusters tile any cloud, so more of them than a view has directions for must be
# this sure of their rows.
LEAST_CERTAINTY = 0.95


@dataclass(frozen=True)
class CellMixture:
    """The model as fitted to a sample of rows, with the views at equal weight."""

    clustered: ClusteredViews
    scree: CellScree
    model: ByLikelihood
    is_k_given: bool

    @classmethod
    def fit(cls, views: ViewSet, settings: Settings) -> Self:
        """K is less than was asked for if the views have too few cells."""

        def cluster(v: int, count: int | None) -> Clusters:
            return fit_view(views.views[v], cast(Axes, views.spaces[v]), count, settings)

        k = settings.n_clusters
        clustered = ClusteredViews.fit(views, cluster, k)
        scree = CellScree(clustered)
        model = scree.with_mislabelling(scree.top(k))[1] if k else scree.above_floor()
        return cls(clustered, scree, model, bool(k))

    def leaves_only_noise(self) -> bool:
        """Whether the residuals are round, normal and independent between views, as it assumes."""
        if len(self.model) > MOST_CELLS:
            return False
        n = self.scree.weights.sum()
        members = self.model.probabilities(self.scree.rows).T * self.scree.weights / n
        points, centres = [], []
        for view, rows, labels in zip(
            self.model.views, self.scree.rows, self.model.cells.T, strict=True
        ):
            if not isinstance(view, Clusters):
                continue
            own = view.projection(rows)
            squares, d = squared_distances(view.centres[labels], own), own.shape[1]
            variance = np.vdot(members, squares) / d
            if variance < 1e-9:  # the view is free of noise
                continue
            if len(view) > d + 1 and view.likelihoods(rows).max(axis=0).mean() < LEAST_CERTAINTY:
                return False
            kurtosis = np.vdot(members, squares**2) / (variance**2 * d * (d + 2))
            if abs(kurtosis - 1) > MOST_KURTOSIS + 4 * np.sqrt(8 / (d * (d + 2) * n)):
                return False
            points.append(own / np.sqrt(variance))
            centres.append(view.centres[labels] / np.sqrt(variance))
        return not points or _is_round(np.hstack(points), np.hstack(centres), members, n)

    def solution(self) -> Solution:
        """Weigh the views, and place all rows."""
        clustered, table = self.clustered, self.clustered.table
        scree, view_weights = self.scree, clustered.views.view_weights
        likeliest = replace(self.model, view_weights=view_weights)
        if view_weights.min() < 1 and not self.is_k_given:
            # Cells that only a light view tells apart may no longer earn their place.
            scree = CellScree(clustered, view_weights)
            likeliest = scree.above_floor()
        assign: Assigner = ByCell(likeliest, table, table.positions_among(likeliest.cells))
        # Features place a row better than its cell does, unless a cluster would then have none.
        if clustered.has_features and len(set(likeliest(scree.rows)[0])) == len(likeliest):
            assign = likeliest
        sizes = scree.sizes * (table.sizes.sum() / scree.sizes.sum())
        return Solution(clustered, clustered.scree(sizes), assign, *assign(clustered.views.rows))


def _is_round(points: Floats, centres: Floats, members: Floats, n: float) -> bool:
    """Whether the residuals' top variance is near the edge of Marchenko and Pastur's law."""
    crossed = centres.T @ members @ points
    covariance = (points.T * members.sum(axis=0)) @ points - crossed - crossed.T
    covariance += (centres.T * members.sum(axis=1)) @ centres
    edge = (1 + np.sqrt(len(covariance) / n)) ** 2
    return bool(np.linalg.eigvalsh(covariance)[-1] <= MOST_VARIANCE * edge)
