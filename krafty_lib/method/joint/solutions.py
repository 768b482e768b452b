"""The paper's roads from clustered views to joint clusters: by cells, or by singular vectors."""

from collections.abc import Callable
from dataclasses import dataclass
from math import prod
from typing import TypeAlias

import numpy as np

from krafty_lib.method.arrays import Floats, Ints, effective_weights
from krafty_lib.method.checks import check_count
from krafty_lib.method.core.scree import elbows
from krafty_lib.method.joint.assignment import (
    Assigner,
    ByCell,
    ByLikelihood,
    Merge,
    kept_cells,
    merged_cells,
)
from krafty_lib.method.joint.cell_model import CellModel
from krafty_lib.method.joint.noise_floor import (
    MOST_CELLS,
    CellScree,
    above_floor,
    counted_scree,
    fitted_scree,
)
from krafty_lib.method.joint.refine import refine
from krafty_lib.method.joint.spectral import (
    ByCentre,
    JointMatrix,
    Spectrum,
    cluster_vectors,
    distinct_rows,
)
from krafty_lib.method.views.clustered_views import ClusteredViews

KRule: TypeAlias = Callable[[Floats], int]


@dataclass(frozen=True)
class Settings:
    """An estimator's parameters for the joint step, checked."""

    n_clusters: int | None
    k_rule: KRule | int | None  # a user's rule, the number of an elbow, or None for the noise floor
    final_step: str | Merge
    n_init: int
    seed: int

    @property
    def cuts_at_floor(self) -> bool:
        return self.n_clusters is None and self.k_rule is None


@dataclass(frozen=True)
class Solution:
    """The joint clusters, and the views' own as they ended up."""

    views: ClusteredViews
    scree: Floats
    assign: Assigner
    labels: Ints
    confidence: Floats
    embedding: Floats | None = None


def solve_by_cells(views: ClusteredViews, settings: Settings) -> Solution:
    """KRAFTY on Z. Its singular vectors are the cells' indicators, so no SVD is needed."""
    views = views.with_room_for(settings.n_clusters)
    scree = fitted_scree(views) if settings.k_rule is None else counted_scree(views)
    values = singular_values(views, scree)
    if settings.cuts_at_floor:
        model = above_floor(scree)
    else:
        k = _choose_k(settings, values, len(views.table))
        _check_room(views, k, len(views.table))
        model = with_rates(scree, scree.top(k))

    if settings.final_step == "likelihood" and views.has_features and len(model) <= MOST_CELLS:
        rows, weights = views.sample(kept_cells(views.table, model) + 1, width=len(model))
        fit = refine(views.models, model, rows, effective_weights(weights))
        if solution := place_rows(views, values, fit.assigner):
            return solution
        # A cell that wins no row by likelihood still has the rows that the views put in it.
    assign = _following_cells(views, scree, model, settings.final_step)
    return Solution(views, values, assign, *assign(views.rows))


def solve_by_vectors(views: ClusteredViews, matrix: JointMatrix, settings: Settings) -> Solution:
    """The paper's steps on U or X: an SVD, a cut of its scree, and k-means or Ward."""
    distinct, places = distinct_rows(matrix.factors, views)
    spectrum = Spectrum.of(matrix, views, distinct)
    values = _padded(spectrum.values, min(views.n_rows, matrix.width))
    if settings.cuts_at_floor:
        k = len(above_floor(fitted_scree(views)))
    else:
        k = _choose_k(settings, values, len(distinct))
    _check_room(views, k, len(distinct))
    spectrum = spectrum.top(k)
    points = spectrum.embed(views.rows)
    agglomerate = settings.final_step == "agglomerative"
    own, centres, variance = cluster_vectors(
        points, distinct, k, agglomerate, settings.n_init, settings.seed
    )
    _check_room(views, settings.n_clusters or 1, len(centres))
    assign = ByCentre(spectrum, centres, variance)
    odds = assign.odds(points)
    labels = np.where(places < 0, odds.argmax(axis=1), own[places])
    return Solution(views, values, assign, labels, odds[np.arange(len(labels)), labels], points)


def place_rows(views: ClusteredViews, scree: Floats, assign: Assigner) -> Solution | None:
    """Place all rows, unless that leaves a cluster empty."""
    labels, confidence = assign(views.rows)
    is_full = np.bincount(labels, views.given_weights, len(assign)).all()
    return Solution(views, scree, assign, labels, confidence) if is_full else None


def singular_values(views: ClusteredViews, scree: CellScree) -> Floats:
    """The whole scree of the product of Z, in the user's weights."""
    sizes = views.table.sizes
    if scree.is_fitted:
        sizes = scree.sizes * (sizes.sum() / views.n_rows)
    return _padded(np.sqrt(sizes), min(views.n_rows, prod(map(len, views.models))))


def _check_room(views: ClusteredViews, k: int, most: int) -> None:
    if k > most:
        raise ValueError(
            f"n_clusters={k} is more than the {most} distinct rows that the views can tell "
            f"apart ({views.described(list(map(len, views.models)))} clusters)."
        )


def with_rates(scree: CellScree, model: CellModel) -> CellModel:
    """Fit the rates of mislabelling that would explain the cells which `model` leaves out."""
    if len(model) == len(scree.cells) or len(model) > MOST_CELLS:
        return model
    return model.with_mislabelling(scree.evidence, scree.weights)[0]


def _choose_k(settings: Settings, scree: Floats, most: int) -> int:
    if settings.n_clusters:
        return settings.n_clusters
    if callable(settings.k_rule):
        return min(check_count("k_rule's result", settings.k_rule(scree[scree > 0])), most)
    return min(elbows(scree, settings.k_rule or 1)[-1], most)


def _following_cells(
    views: ClusteredViews, scree: CellScree, model: CellModel, final_step: str | Merge
) -> ByCell:
    table = views.table
    clusters = kept_cells(table, model)
    if callable(final_step):
        cells = np.column_stack(views.as_given(list(table.cells.T)))
        clusters = merged_cells(final_step, cells, table.sizes, len(model))
        heads = table.cells[np.unique(clusters, return_index=True)[1]]
        sizes = np.bincount(clusters, table.sizes).astype(float)
        model = with_rates(scree, CellModel.faithful(heads, sizes))
    elif final_step != "likelihood":
        # Cut rows are zero in the top K vectors, and cheapest to merge with the largest cell.
        clusters = np.maximum(clusters, 0)
    return ByCell(ByLikelihood(views.models, model, views.view_weights), table, clusters)


def _padded(values: Floats, length: int) -> Floats:
    return np.append(values, np.zeros(max(0, length - len(values))))
