"""The algorithms by name, and the rule by which "auto" picks one."""

import numpy as np

from krafty_lib.method.mixture.fit import CellMixture
from krafty_lib.method.neighbours.fit import allowed_counts, fit_neighbours
from krafty_lib.method.results import Settings, Solution
from krafty_lib.method.views.view_set import ViewSet

ALGORITHMS = ("auto", "paper", "mixture", "neighbours")


def fit_mixture(views: ViewSet, settings: Settings) -> Solution:
    mixture = CellMixture.fit(views, settings)
    mixture.clustered.check_room(settings.n_clusters or 1, len(mixture.model))
    return mixture.solution()


def fit_auto(views: ViewSet, settings: Settings) -> tuple[str, Solution]:
    """The mixture where its model holds, and otherwise neighbours, if there are any to be had."""
    is_labels = all(view.categories for view in views.views)
    if is_labels or not allowed_counts(views, settings.n_clusters):
        return "mixture", fit_mixture(views, settings)
    # The mixture learns only from rows that are in every view, so those must be most.
    if 2 * views.n_complete > np.count_nonzero(views.given_weights):
        mixture = CellMixture.fit(views, settings)
        if settings.n_clusters in (None, len(mixture.model)) and mixture.leaves_only_noise():
            return "mixture", mixture.solution()
    return "neighbours", fit_neighbours(views, settings)
