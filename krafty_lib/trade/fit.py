"""The two fits that the pipeline runs: one year, and one year against another."""

import numpy as np

from krafty_lib.errors import KraftyError
from krafty_lib.method.arrays import one_thread
from krafty_lib.trade.confidence import confidence, perturbed_labels, stability
from krafty_lib.trade.geometry import clustroid, map_countries, trade_profiles
from krafty_lib.trade.matrix import Recipe, TradeMatrix
from krafty_lib.trade.names import name_clusters, name_view_clusters
from krafty_lib.trade.recipes import cluster_two_years, cluster_year
from krafty_lib.trade.results import Cluster, CrossYearFit, YearFit
from krafty_lib.trade.sides import SideFlows, by_trade, numbering_by_trade

# With fewer countries than this, a year's fit carries a warning.
FEW_COUNTRIES = 10


def fit_year(matrix: TradeMatrix, recipe: Recipe) -> YearFit:
    """Cluster one year's countries by their exports and imports together."""
    with one_thread():
        exports, imports, joint = cluster_year(matrix, recipe)
        sold, bought = exports.flows, imports.flows
        trade = sold.sizes + bought.sizes
        order = numbering_by_trade(joint.labels, trade)
        labels = order[joint.labels]
        export_labels = by_trade(exports.states, sold.sizes)
        import_labels = by_trade(imports.states, bought.sizes)
        perturbed = perturbed_labels(exports, imports, order[joint.cell_labels], recipe.seed)
        profiles = trade_profiles(sold, bought)
        clusters = []
        for label, name in enumerate(name_clusters(labels, exports, imports, matrix.names)):
            members = labels == label
            typical = matrix.countries[members][clustroid(profiles[members], trade[members])]
            clusters.append(Cluster(name, int(typical), stability(members, perturbed == label)))
        return YearFit(
            year=matrix.year,
            countries=matrix.countries,
            labels=labels,
            export_labels=export_labels,
            import_labels=import_labels,
            confidence=confidence(labels, perturbed),
            coordinates=map_countries(profiles, labels, recipe.seed),
            clusters=tuple(clusters),
            export_names=name_view_clusters(export_labels, exports, matrix.names),
            import_names=name_view_clusters(import_labels, imports, matrix.names),
            screes=(exports.scree, imports.scree, joint.scree, joint.mase_scree),
            note=_note(sold, bought, joint.n_clusters, recipe.k),
            is_in_export_bloc=exports.states > 0 if exports.has_few else None,
            is_in_import_bloc=imports.states > 0 if imports.has_few else None,
        )


def fit_across_years(
    a: TradeMatrix, b: TradeMatrix, recipe: Recipe
) -> tuple[CrossYearFit, CrossYearFit]:
    """Cluster exports in `a` with exports in `b`, then imports, on the countries of both years.

    K is always taken at the elbow: `recipe.k` is about a year's own clusters.
    """
    both = np.intersect1d(a.countries, b.countries)
    if not both.size:
        raise KraftyError(f"No country trades this item in both {a.year} and {b.year}.")

    with one_thread():
        exports, imports = cluster_two_years(a, b, both, recipe)
    return exports, imports


def _note(sold: SideFlows, bought: SideFlows, n_clusters: int, k: int | None) -> str | None:
    """Why the year's clusters say less than usual, if they do."""
    reasons = []
    if sold.n_countries < FEW_COUNTRIES:
        reasons.append(f"Only {sold.n_countries} countries trade, too few to show lasting blocs.")
    if np.count_nonzero(sold.sizes) == 1:
        reasons.append("There is only one exporter, so its customers differ only in size.")
    if np.count_nonzero(bought.sizes) == 1:
        reasons.append("There is only one importer, so its suppliers differ only in size.")
    if k is not None and n_clusters < k:
        reasons.append(f"Of the {k} clusters asked for, the year's trade tells {n_clusters} apart.")
    return " ".join(reasons) or None
