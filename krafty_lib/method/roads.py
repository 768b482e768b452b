"""The default's choice of road: cells where they explain the views, and otherwise neighbours."""

from dataclasses import replace
from math import prod

import numpy as np

from krafty_lib.method.arrays import effective_weights
from krafty_lib.method.joint.agreement import agree_beyond
from krafty_lib.method.joint.assignment import kept_cells
from krafty_lib.method.joint.noise_floor import MOST_CELLS, above_floor, fitted_scree
from krafty_lib.method.joint.refine import refine, refine_without_cells
from krafty_lib.method.joint.solutions import (
    Settings,
    Solution,
    place_rows,
    singular_values,
    solve_by_cells,
    with_rates,
)
from krafty_lib.method.neighbours.fit import SAMPLE_ROWS, Neighbourhoods, fit_neighbourhoods
from krafty_lib.method.views.clustered_views import ClusteredViews
from krafty_lib.method.views.view_models import Clusters

# Neighbours mean nothing among fewer distinct rows than this.
FEWEST_ROWS = 12
# The most clusters that are cut from neighbours: if K is to be found, and if it is given.
MOST_FOUND, MOST_GIVEN = 200, 500
# Cells are counted on the rows that are in every view, which must be this share of all.
LEAST_COMPLETE = 0.25


def solve(views: ClusteredViews, settings: Settings) -> Solution:
    """KRAFTY by likelihood if the paper's model fits, and otherwise on the rows' neighbours."""
    found = _better_road(views, settings)
    if isinstance(found, Neighbourhoods):
        found = place_rows(found.views, found.scree, found.assign)
    if found is None or len(found.assign) != (settings.n_clusters or len(found.assign)):
        return solve_by_cells(views, settings)
    return found


def recount_by_neighbours(
    views: ClusteredViews, settings: Settings
) -> tuple[ClusteredViews, Settings]:
    """For the paper's variants: the counts that are open, where cells would miss them."""
    if not views.open_views:
        return views, settings
    found = _better_road(views, replace(settings, n_clusters=None), place=False)
    if not isinstance(found, Neighbourhoods):
        return views, settings
    if settings.cuts_at_floor:
        settings = replace(settings, k_rule=lambda scree: len(found.assign))
    return found.views, settings


def _better_road(
    views: ClusteredViews, settings: Settings, *, place: bool = True
) -> Solution | Neighbourhoods | None:
    """The better road's result; None where only plain cells can serve.

    Cells are fitted first. Neighbours take over for text, for views that are weighted or share few
    rows, and where the views agree about more than the cells explain.
    """
    k, rng = settings.n_clusters, np.random.default_rng(settings.seed)
    if not any(isinstance(model, Clusters) and not model.is_exact for model in views.models):
        return None

    def neighbourhoods(least: int) -> Neighbourhoods | None:
        if not (allowed := _allowed(views, k, least)):
            return None
        return fit_neighbourhoods(views, allowed, settings.n_init, settings.seed)

    is_complete = views.n_rows >= LEAST_COMPLETE * np.count_nonzero(views.given_weights)
    has_text = any(views.views[v].is_text for v in views.open_views)
    if has_text or not is_complete or views.view_weights.min() < 1:
        return neighbourhoods(2)
    scree = fitted_scree(views)
    values, model = singular_values(views, scree), above_floor(scree)
    is_confirmed = k in (None, len(model))
    if k and not is_confirmed:
        model = with_rates(scree, scree.top(k))
    if len(model) > MOST_CELLS:
        return neighbourhoods(2)
    rows, weights = views.sample(kept_cells(views.table, model) + 1, width=k or len(model))
    weights = effective_weights(weights)
    fits = [refine(views.models, model, rows, weights)] if k in (None, len(model)) else []

    found = None
    if not is_confirmed and (found := neighbourhoods(2)):
        # No K cells need describe the data, so also try clusters that are free of them.
        start = found.assign.probabilities(rows).T * weights
        fits.append(refine_without_cells(views.models, rows, start, weights))
    if not fits:
        return None
    best = max(fits, key=lambda fit: (fit.assigner.model.is_coherent, fit.score)).assigner
    if agree_beyond(best, rows, rng):
        return found or neighbourhoods(2)
    # Clusters that touch leave no valley in any one view, but may yet show in all together.
    if k is None and len(best) == 1 and (found := neighbourhoods(1)) and len(found.assign) > 1:
        return found
    return (place_rows(views, values, best) if place else None) or (found if k else None)


def _allowed(views: ClusteredViews, k: int | None, least: int) -> range:
    """The numbers of clusters that neighbours may give."""
    n = min(len(views.distinct_in_any), SAMPLE_ROWS)
    if n < FEWEST_ROWS:
        return range(0)
    if k is not None:
        return range(k, min(k, n // 2, MOST_GIVEN) + 1)
    most = min(n // 3, MOST_FOUND)
    if not views.open_views:
        most = min(most, prod(map(len, views.models)))
    return range(min(most, max(least, *(count or 1 for count in views.counts))), most + 1)
