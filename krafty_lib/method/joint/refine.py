"""Refitting the views' clusters together, so that each view learns from the others."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import log

import numpy as np

from krafty_lib.method.arrays import Floats, Matrix, indicators, softmax
from krafty_lib.method.joint.assignment import ByLikelihood
from krafty_lib.method.joint.cell_model import LABEL_RATE, LEAST_RATE, CellModel, Evidence
from krafty_lib.method.views.mixture import Mixture
from krafty_lib.method.views.view_models import Clusters, ViewModel

MAX_ITERATIONS = 50
# EM stops at this gain in log-likelihood per row.
TOLERANCE = 2e-4


@dataclass(frozen=True)
class Refined:
    assigner: ByLikelihood
    score: float  # the log-likelihood less BIC's price for the parameters


def refine(
    views: Sequence[ViewModel], model: CellModel, rows: Sequence[Matrix], weights: Floats
) -> Refined:
    """Run EM on the cells and every view's mixture at once."""
    n = weights.sum()
    clusters = {v: view for v, view in enumerate(views) if isinstance(view, Clusters)}
    mixtures = {v: view.mixture for v, view in clusters.items()}
    points = {v: view.projection(rows[v]) for v, view in clusters.items()}
    distances = {v: mixtures[v].distances(points[v]) for v in clusters}
    observed = list(rows)
    evidence = Evidence(observed, [len(view) for view in views])
    likelihood = -np.inf
    for _ in range(MAX_ITERATIONS):
        before, likelihood = likelihood, 0.0
        for v in clusters:
            observed[v], totals = softmax(mixtures[v].log_densities(distances[v]))
            likelihood += float(totals @ weights)
        members, likelihoods = model.memberships(evidence)
        likelihood += float(likelihoods @ weights)
        if likelihood - before < TOLERANCE * n:
            break
        members *= weights
        for v in clusters:
            shown = _shown(model, v, observed[v], members)
            mixtures[v], distances[v] = mixtures[v].refitted(
                points[v], shown, distances[v], shaped=True
            )
        model = model.refitted(evidence, members)
    n_parameters = len(model) + sum(mixture.n_parameters for mixture in mixtures.values())
    refitted = {v: replace(clusters[v], mixture=mixtures[v]) for v in clusters}
    assigner = ByLikelihood([refitted.get(v, view) for v, view in enumerate(views)], model)
    return Refined(assigner, likelihood - n_parameters * log(n) / 2)


def refine_without_cells(
    views: Sequence[ViewModel], rows: Sequence[Matrix], members: Floats, weights: Floats
) -> Refined:
    """Refine from weighted memberships, with a centre of its own for each cluster in each view."""
    k = len(members)
    own: list[ViewModel] = []
    columns = []
    for view, part in zip(views, rows, strict=True):
        if isinstance(view, Clusters):
            mixture = Mixture.of_groups(view.projection(part), members, view.mixture.is_plain)
            own.append(replace(view, mixture=mixture))
            columns.append(np.arange(k))
        else:
            own.append(view)
            columns.append(np.array([np.bincount(part, row).argmax() for row in members]))
    model = CellModel.faithful(np.column_stack(columns), members.sum(axis=1) + 1e-12)
    rates = [LEAST_RATE if isinstance(view, Clusters) else LABEL_RATE for view in views]
    fit = refine(own, replace(model, rates=np.array(rates)), rows, weights)
    return replace(fit, assigner=replace(fit.assigner, model=fit.assigner.model.by_size()))


def _shown(model: CellModel, view: int, likelihoods: Floats, members: Floats) -> Floats:
    """From memberships of cells to those of the clusters that the view shows, right or wrong."""
    right, wrong = model.odds(view, len(likelihoods))
    belongs = indicators(model.cells[:, view], len(likelihoods)) @ members
    ratios = belongs / (wrong + (right - wrong) * likelihoods)
    shown: Floats = likelihoods * (wrong * ratios.sum(axis=0) + (right - wrong) * ratios)
    return shown
