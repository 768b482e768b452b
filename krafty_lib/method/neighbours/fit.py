"""Joint clusters from a sample of rows and their neighbours; other rows follow their nearest."""

from math import prod

import numpy as np
from sklearn.impute import KNNImputer

from krafty_lib.method.arrays import Floats, Ints, Matrix, by_weight
from krafty_lib.method.mixture.view_mixture import fit_view
from krafty_lib.method.neighbours.coordinates import ViewCoordinates, side_by_side
from krafty_lib.method.neighbours.metric import Cloud
from krafty_lib.method.neighbours.placing import ByNeighbours, memberships
from krafty_lib.method.neighbours.search import CutSearch
from krafty_lib.method.results import Settings, Solution
from krafty_lib.method.views.categories import Categories
from krafty_lib.method.views.clustered_views import ClusteredViews, Clusters, ViewModel
from krafty_lib.method.views.view_set import ViewSet

# The graph is built on this many rows, in quadratic time. Among very few, neighbours mean nothing.
SAMPLE_ROWS, FEWEST_ROWS = 3000, 12
# The most clusters that are cut: if K is to be found, and if it is given.
MOST_FOUND, MOST_GIVEN = 200, 500
# Until K is known, neighbourhoods are sized for this many clusters.
LIKELY_K = 8
# Texts clump into stories and threads. Neighbourhoods this many times wider see past those.
TEXT_BREADTH = 8.0
# Parts tied rows, whose neighbours would otherwise all be the same few.
JITTER = 1e-3
# A view lumps two joint clusters if it links them this densely, against each within itself.
LUMPED = 0.5


def allowed_counts(views: ViewSet, k: int | None) -> range:
    """The numbers of clusters that neighbours may give: none, if there are too few rows."""
    n = min(len(views.distinct_in_any), SAMPLE_ROWS)
    if n < FEWEST_ROWS:
        return range(0)
    if k is not None:
        return range(k, min(k, n // 2, MOST_GIVEN) + 1)
    pairs = zip(views.views, views.counts, strict=True)
    cells = prod(len(view.categories or ()) or count or n for view, count in pairs)
    most = min(n // 3, MOST_FOUND, cells)
    return range(min(most, max(2, *(count or 1 for count in views.counts))), most + 1)


def fit_neighbours(views: ViewSet, settings: Settings) -> Solution:
    if not (allowed := allowed_counts(views, settings.n_clusters)):
        raise ValueError(
            f'algorithm="neighbours" needs {FEWEST_ROWS} distinct rows or more, and two for each '
            f"of at most {MOST_GIVEN} clusters; these views have {len(views.distinct_in_any):,}."
        )
    rng = settings.new_rng()
    chosen, weights = views.distinct_in_any.sample(SAMPLE_ROWS)
    rows = [part[chosen] for part in views.rows]
    parts = list(map(ViewCoordinates.fit, views.spaces, rows))
    sample = KNNImputer(keep_empty_features=True).fit_transform(side_by_side(parts, rows))

    view_of = np.repeat(np.arange(len(views)), [len(part.rounding) for part in parts])
    varied = np.unique(view_of[sample.std(axis=0) > 1e-6]).tolist() or [0]
    jittered = sample - sample.mean(axis=0) + rng.normal(scale=JITTER, size=sample.shape)
    clouds = [Cloud.of(jittered[:, view_of == v], parts[v].rounding) for v in varied]
    likely_k = int(np.clip(min(LIKELY_K, len(chosen) // 5), allowed[0], allowed[-1]))
    view_weights = views.view_weights[varied]
    text_share = np.average([views.views[v].is_text for v in varied], weights=view_weights)
    breadth = TEXT_BREADTH**text_share
    search = CutSearch(clouds, view_weights, weights, likely_k, breadth, settings)
    cut = search.best_cut(allowed)

    labels, graph, k = by_weight(cut.labels, weights), cut.metric.graph, int(cut.labels.max()) + 1
    axes = np.zeros((sample.shape[1], cut.metric.cloud.width))
    axes[np.isin(view_of, varied)] = cut.metric.cloud.axes
    values, vectors = graph.spectrum(k)
    members = memberships(labels, cut.opinions, graph.links)
    assign = ByNeighbours(parts, axes, sample, members, vectors[:, :k].copy())

    models: list[ViewModel] = []
    links_of = dict(zip(varied, search.view_links, strict=True))
    for v, (view, space) in enumerate(zip(views.views, views.spaces, strict=True)):
        if isinstance(space, Categories):
            models.append(space)
        elif views.counts[v] or v not in varied:
            models.append(fit_view(view, space, views.counts[v] or 1, settings))
        else:
            has = view.weights[chosen] > 0
            own = _lumped(labels, links_of[v])[has]
            models.append(Clusters.of_labels(space, space(rows[v][has]), own, weights[has]))
    return Solution(
        ClusteredViews(views, models), np.maximum(values, 0), assign, *assign(views.rows)
    )


def _lumped(labels: Ints, links: Matrix) -> Ints:
    """A view's own clusters: the joint ones, merged where its `links` can't tell them apart."""
    members = np.eye(labels.max() + 1)[labels]
    flows: Floats = members.T @ (links @ members)
    while len(flows) > 1:
        density = flows / np.outer(flows.sum(axis=0), flows.sum(axis=0))
        mixing = 2 * density / (np.add.outer(density.diagonal(), density.diagonal()) + 1e-12)
        kept, gone = np.unravel_index(np.triu(mixing, 1).argmax(), mixing.shape)
        if kept == gone or mixing[kept, gone] < LUMPED:
            break
        merged = np.insert(np.arange(len(flows) - 1), gone, kept)
        joins = np.eye(len(flows) - 1)[merged]
        flows, labels = joins.T @ flows @ joins, merged[labels]
    return labels
