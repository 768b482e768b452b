"""The two roads from clustered views to joint clusters: by cells, or by singular vectors."""

from collections.abc import Callable
from dataclasses import dataclass
from math import prod
from typing import TypeAlias

import numpy as np

from krafty_lib.method.arrays import Floats, Ints, effective
from krafty_lib.method.checks import check_count
from krafty_lib.method.joint.assignment import (
    Assigner,
    ByCell,
    ByLikelihood,
    Merge,
    kept_cells,
    merged_cells,
)
from krafty_lib.method.joint.cell_model import CellModel, Evidence
from krafty_lib.method.joint.elbow import elbows
from krafty_lib.method.joint.noise_floor import (
    MOST_CELLS,
    Scree,
    above_floor,
    counted_scree,
    fitted_scree,
)
from krafty_lib.method.joint.refine import pooled_starts, refine, untied
from krafty_lib.method.joint.spectral import (
    ByCentre,
    JointMatrix,
    Spectrum,
    check_agglomeration,
    cluster_vectors,
    distinct_rows,
)
from krafty_lib.method.views.clustered_views import ClusteredViews

KRule: TypeAlias = Callable[[Floats], int]


@dataclass(frozen=True)
class Settings:
    n_clusters: int | None
    k_rule: KRule | int | None  # a user's rule, the number of an elbow, or None for the noise floor
    final_step: str | Merge
    n_init: int
    seed: int


@dataclass(frozen=True)
class Solution:
    scree: Floats
    labels: Ints
    confidence: Floats
    assign: Assigner
    embedding: Floats | None = None


def solve_by_cells(views: ClusteredViews, settings: Settings) -> Solution:
    """KRAFTY on Z. Its singular vectors are the cells' indicators, so no SVD is needed."""
    table = views.table
    scree = fitted_scree(views) if settings.k_rule is None else counted_scree(views)
    sizes = scree.sizes * (table.sizes.sum() / views.n_rows) if scree.is_fitted else table.sizes
    values = _padded(np.sqrt(sizes), min(views.n_rows, prod(map(len, views.models))))
    if settings.n_clusters is None and settings.k_rule is None:
        model = above_floor(scree)
    else:
        k = settings.n_clusters or _by_rule(settings, values, len(table))
        model = _explaining(scree, scree.top(k))
    k = settings.n_clusters or len(model)

    if settings.final_step == "likelihood" and views.has_features and k <= MOST_CELLS:
        # Features can fill cells that the hard labels left empty.
        _check_room(views, k, min(len(views.distinct), len(values)))
        for refined in _refinements(views, model, k, settings):
            labels, confidence = refined(views.rows)
            if np.bincount(labels, views.weights, k).all():
                return Solution(values, labels, confidence, refined)
        # A cell that wins no row by likelihood still has the rows that the views put in it.
    _check_room(views, k, len(table))
    assign = _following_cells(views, scree, model, settings.final_step)
    return Solution(values, *assign(views.rows), assign)


def solve_by_vectors(views: ClusteredViews, matrix: JointMatrix, settings: Settings) -> Solution:
    distinct, places = distinct_rows(matrix.factors, views)
    agglomerate = settings.final_step == "agglomerative"
    if agglomerate:
        check_agglomeration(len(distinct))
    spectrum = Spectrum.of(matrix, views, distinct)
    values = _padded(spectrum.values, min(views.n_rows, matrix.width))
    if settings.n_clusters is None and settings.k_rule is None:
        k = len(above_floor(fitted_scree(views)))
    else:
        k = settings.n_clusters or _by_rule(settings, values, len(distinct))
    _check_room(views, k, len(distinct))
    spectrum = spectrum.top(k)
    points = spectrum.embed(views.rows)
    own, centres, variance = cluster_vectors(
        points, distinct, k, agglomerate, settings.n_init, settings.seed
    )
    _check_room(views, settings.n_clusters or 1, len(centres))
    assign = ByCentre(spectrum, centres, variance)
    labels, weightless = own[places], np.flatnonzero(places < 0)
    if len(weightless):
        labels[weightless] = assign([rows[weightless] for rows in views.rows])[0]
    return Solution(values, labels, assign.confidence(points, labels), assign, points)


def _by_rule(settings: Settings, scree: Floats, most: int) -> int:
    if callable(settings.k_rule):
        return min(check_count("k_rule's result", settings.k_rule(scree[scree > 0])), most)
    return min(elbows(scree, settings.k_rule or 1)[-1], most)


def _check_room(views: ClusteredViews, k: int, most: int) -> None:
    if k > most:
        counts = views.layout.as_given([len(model) for model in views.models])
        each = ", ".join(f"{n} has {c}" for n, c in zip(views.layout.names, counts, strict=True))
        raise ValueError(
            f"n_clusters={k} is more than the {most} distinct rows that the views can tell "
            f"apart ({each} clusters)."
        )


def _explaining(scree: Scree, model: CellModel) -> CellModel:
    """Fit the rates of mislabelling that would explain the cells which `model` leaves out."""
    if len(model) == len(scree.cells) or len(model) > MOST_CELLS:
        return model
    return model.with_mislabelling(scree.evidence, scree.weights)[0]


def _following_cells(
    views: ClusteredViews, scree: Scree, model: CellModel, final_step: str | Merge
) -> ByCell:
    table = views.table
    clusters = kept_cells(table, model)
    if callable(final_step):
        cells = views.layout.cells_as_given(table.cells)
        clusters = merged_cells(final_step, cells, table.sizes, len(model))
        heads = table.cells[np.unique(clusters, return_index=True)[1]]
        sizes = np.bincount(clusters, table.sizes).astype(float)
        model = _explaining(scree, CellModel.faithful(heads, sizes))
    elif final_step != "likelihood":
        # Cut rows are zero in the top K vectors, and cheapest to merge with the largest cell.
        clusters = np.maximum(clusters, 0)
    return ByCell(ByLikelihood(views.models, model), table, clusters)


def _refinements(
    views: ClusteredViews, model: CellModel, k: int, settings: Settings
) -> list[ByLikelihood]:
    """Models of `k` clusters fitted to all views at once, best first."""
    rows, weights = views.sample(kept_cells(views.table, model) + 1, width=k)
    weights = effective(weights)
    tied = refine(views.models, model, rows, weights)
    fits = [tied] if len(model) == k else []
    if settings.n_clusters is not None:
        # No k cells need describe the data well, so also try clusters that are free of them.
        rng = np.random.default_rng(settings.seed)
        starts = pooled_starts(views.models, rows, weights, k, settings.n_init, rng)
        starts += [f.model.memberships(Evidence.of(f.views, rows))[0] * weights for f in fits]
        fits += [untied(views.models, rows, start, weights) for start in starts]
    fits.sort(key=lambda fit: (fit.model.is_coherent, fit.score), reverse=True)
    return [ByLikelihood(fit.views, fit.model) for fit in fits]


def _padded(values: Floats, length: int) -> Floats:
    return np.append(values, np.zeros(max(0, length - len(values))))
