"""The paper's four steps: describe each view, multiply, cut the scree, cluster."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeAlias, cast

import numpy as np
from numpy.typing import ArrayLike

from krafty_lib.method.arrays import Floats, Ints, by_weight, compact
from krafty_lib.method.checks import check_count
from krafty_lib.method.core.kmeans import kmeans, squared_distances, weighted_means
from krafty_lib.method.core.product import JointSpace
from krafty_lib.method.core.scree import elbows
from krafty_lib.method.core.ward import ward
from krafty_lib.method.mixture.cells import ByCell, ByLikelihood
from krafty_lib.method.mixture.noise_floor import CellScree
from krafty_lib.method.paper.factors import POWERS, SAMPLE_ROWS, OneHot, Vectors, cluster_view
from krafty_lib.method.paper.spectrum import ByCentre, JointMatrix, Spectrum
from krafty_lib.method.results import Settings, Solution
from krafty_lib.method.views.cell_table import cell_hashes
from krafty_lib.method.views.clustered_views import ClusteredViews, Clusters
from krafty_lib.method.views.fingerprints import DistinctRows
from krafty_lib.method.views.principal_axes import Axes
from krafty_lib.method.views.view_set import ViewSet

KRule: TypeAlias = Callable[[Floats], int]
Merge: TypeAlias = Callable[[Ints, int], ArrayLike]


@dataclass(frozen=True)
class Variant:
    """The paper's choices, as `Krafty` describes them. `view_dims` is in the user's order."""

    is_product: bool
    input: str
    view_dims: Sequence[int | None]
    k_rule: str | KRule
    elbow: int
    final_step: str | Merge


def fit_paper(views: ViewSet, variant: Variant, settings: Settings) -> Solution:
    def cluster(v: int, count: int | None) -> Clusters:
        rank = variant.view_dims[views.order[v]]
        return cluster_view(views.views[v], cast(Axes, views.spaces[v]), count, rank, settings)

    clustered = ClusteredViews.fit(views, cluster, settings.n_clusters)
    if variant.is_product and variant.input == "labels":
        return _by_cells(clustered, variant, settings)
    return _by_vectors(clustered, variant, settings)


def _by_cells(clustered: ClusteredViews, variant: Variant, settings: Settings) -> Solution:
    """The product of Z has the cells' indicators as its singular vectors, so it needs no SVD."""
    views, table = clustered.views, clustered.table
    scree = clustered.scree(table.sizes)
    k = _choose_k(clustered, scree, len(table), variant, settings)
    # Cut rows are zero in the top K vectors, and cheapest to merge with the largest cell.
    cut_to = -1 if variant.final_step == "likelihood" else 0
    clusters = np.where(np.arange(len(table)) < k, np.arange(len(table)), cut_to)
    if callable(variant.final_step):
        given = np.column_stack(views.as_given(list(table.cells.T)))
        clusters = by_weight(_merged(variant.final_step, given, k), table.sizes)
    heads = np.unique(np.maximum(clusters, 0), return_index=True)[1]
    model = ByLikelihood(
        clustered.models, views.view_weights, table.cells[heads], table.sizes[heads]
    )
    assign = ByCell(CellScree(clustered).with_mislabelling(model)[1], table, clusters)
    return Solution(clustered, scree, assign, *assign(views.rows))


def _by_vectors(clustered: ClusteredViews, variant: Variant, settings: Settings) -> Solution:
    views, matrix = clustered.views, _joint_matrix(clustered, variant)
    is_by_cell = all(isinstance(factor, OneHot) for factor in matrix.factors)
    hashes = cell_hashes(clustered.labels) if is_by_cell else views.row_hashes
    distinct = DistinctRows.among(hashes, views.weights)
    spectrum = Spectrum.of(matrix, views, distinct)
    n_zeros = max(0, min(views.n_complete, matrix.width) - len(spectrum.values))
    scree = np.pad(spectrum.values, (0, n_zeros))
    k = _choose_k(clustered, scree, len(distinct), variant, settings)
    spectrum = spectrum.top(k)
    points = spectrum.embed(views.rows)

    own, weights = points[distinct.rows], distinct.weights / distinct.weights.mean()
    if variant.final_step == "agglomerative":
        labels = ward(own, weights, k)
    else:
        chosen, shares = distinct.sample(max(SAMPLE_ROWS, k))
        found = kmeans(JointSpace(points[chosen]), shares, k, settings.n_init, settings.new_rng())
        centres = weighted_means(points[chosen], found, shares)
        labels = compact(squared_distances(centres, own).argmin(axis=0))
    labels = by_weight(labels, weights)
    centres = weighted_means(own, labels, weights)
    clustered.check_room(settings.n_clusters or 1, len(centres))
    variance = np.average(np.square(own - centres[labels]).mean(axis=1), weights=weights)
    assign = ByCentre(spectrum, centres, max(variance, 1e-12 * np.square(own).mean()))

    chances, places = assign.chances(points), distinct.find(hashes)
    labels = np.where(places < 0, chances.argmax(axis=1), labels[places])
    confidence = chances[np.arange(len(labels)), labels]
    return Solution(clustered, scree, assign, labels, confidence, points)


def _joint_matrix(clustered: ClusteredViews, variant: Variant) -> JointMatrix:
    """A constant view is its one column of Z, since its U may be zero."""
    views, table, power = clustered.views, clustered.table, POWERS[variant.input]
    factors: list[OneHot | Vectors] = []
    for v, (view, model) in enumerate(zip(views.views, clustered.models, strict=True)):
        rank = variant.view_dims[views.order[v]] or len(model)
        if variant.input == "labels" or view.categories or len(view.distinct) == 1:
            factors.append(OneHot.of(model, table.cells[:, v], table.sizes, power))
        else:
            factors.append(Vectors.of(view, cast(Axes, views.spaces[v]).units, rank, power))
    return JointMatrix(factors, views.view_weights, variant.is_product)


def _choose_k(
    clustered: ClusteredViews, scree: Floats, most: int, variant: Variant, settings: Settings
) -> int:
    if settings.n_clusters:
        clustered.check_room(settings.n_clusters, most)
        return settings.n_clusters
    if callable(variant.k_rule):
        return min(check_count("k_rule's result", variant.k_rule(scree[scree > 0])), most)
    if variant.k_rule == "noise-floor":
        return len(CellScree(clustered).above_floor())
    return min(elbows(scree, variant.elbow)[-1], most)


def _merged(merge: Merge, cells: Ints, k: int) -> Ints:
    """Run a user's `merge`."""
    merged = np.asarray(merge(cells, k))
    if merged.shape != (len(cells),):
        raise ValueError(
            f"final_step must return a cluster for each of the {len(cells)} cells, "
            f"not an array of shape {merged.shape}."
        )
    return compact(merged)
