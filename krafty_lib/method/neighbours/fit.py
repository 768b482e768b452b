"""Joint clusters from a sample of rows and their neighbours; other rows follow their nearest."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from krafty_lib.method.arrays import Floats, Matrix, by_weight, compact
from krafty_lib.method.neighbours.coordinates import ViewCoordinates, side_by_side
from krafty_lib.method.neighbours.cuts import FEW_STARTS, GraphSpectrum, best_k
from krafty_lib.method.neighbours.links import n_neighbours
from krafty_lib.method.neighbours.lumping import view_clusters
from krafty_lib.method.neighbours.metric import Cloud, NeighbourGraph, learnt_graph, sphered_graph
from krafty_lib.method.neighbours.placing import ByNeighbours, memberships
from krafty_lib.method.views.clustered_views import ClusteredViews
from krafty_lib.method.views.gaps import Donors
from krafty_lib.method.views.kmeans import kmeans, nearest
from krafty_lib.method.views.view_models import Clusters

# The graph is built on this many rows, in quadratic time.
SAMPLE_ROWS = 3000
# Until K is known, neighbourhoods are sized for this many clusters.
LIKELY_K = 8
# Parts tied rows, whose neighbours would otherwise all be the same few.
JITTER = 1e-3
# The log-likelihood that each entry of a covariance must earn.
ENTRY_PRICE = 1.5


@dataclass(frozen=True)
class Neighbourhoods:
    assign: ByNeighbours
    scree: Floats
    views: ClusteredViews  # with the clusters that each turned out to show


def fit_neighbourhoods(
    views: ClusteredViews, allowed: range, n_init: int, seed: int
) -> Neighbourhoods:
    """Find a number of clusters within `allowed`, which is at most half the distinct rows."""
    rng = np.random.default_rng(seed)
    chosen, weights = views.distinct_in_any.sample(SAMPLE_ROWS)
    rows = [part[chosen] for part in views.rows]
    parts = list(map(ViewCoordinates.fit, views.models, rows))
    sample = side_by_side(parts, rows)
    sample = np.nan_to_num(Donors.among(sample, standardise=False).filled(sample))

    ends = np.cumsum([len(part.rounding) for part in parts])
    columns = [
        np.arange(end - len(part.rounding), end) for part, end in zip(parts, ends, strict=True)
    ]
    varied = [v for v, own in enumerate(columns) if sample[:, own].std(axis=0).max() > 1e-6] or [0]
    jittered = sample - sample.mean(axis=0) + rng.normal(scale=JITTER, size=sample.shape)
    clouds = [Cloud.of(jittered[:, columns[v]], parts[v].rounding) for v in varied]
    k = int(np.clip(min(LIKELY_K, len(chosen) // 5), allowed[0], allowed[-1]))
    view_weights = views.view_weights[varied]
    # Texts clump into stories and threads, which wider neighbourhoods see past to their topics.
    breadth = 1 + np.average([views.views[v].is_text for v in varied], weights=view_weights)
    graph, own_links = _best_graph(clouds, view_weights, k, breadth, weights, rng)
    graph = replace(graph, breadth=breadth)
    if len(allowed) > 1:
        k = best_k(graph, weights, allowed, rng)
    spectrum = GraphSpectrum.of(graph.links, k)
    labels = by_weight(compact(spectrum.cut(k, weights, n_init, rng)), weights)

    axes = np.zeros((sample.shape[1], graph.axes.shape[1]))
    axes[np.concatenate([columns[v] for v in varied])] = graph.axes
    points, k = sample @ axes, int(labels.max()) + 1
    rival = nearest(kmeans(points, weights, k, FEW_STARTS, rng), points)
    members = memberships(labels, rival, graph.links)
    assign = ByNeighbours(parts, axes, sample, members, spectrum.vectors[:, :k].copy())
    models = list(views.models)
    for v, links in zip(varied, own_links, strict=True):
        if v in views.open_views and isinstance(model := models[v], Clusters):
            models[v] = view_clusters(model, rows[v], weights, labels, links)
    return Neighbourhoods(assign, np.maximum(spectrum.values, 0), replace(views, models=(*models,)))


def _best_graph(
    clouds: Sequence[Cloud],
    view_weights: Floats,
    k: int,
    breadth: float,
    weights: Floats,
    rng: np.random.Generator,
) -> tuple[NeighbourGraph, list[Matrix]]:
    """The graph whose `k` clusters are tightest, and the views' own graphs."""
    n = len(weights)
    count = n_neighbours(n, k, breadth)
    n_kept = max(count, n_neighbours(n, 1))
    learnt, own_links = learnt_graph(clouds, view_weights, count, n_kept)
    joint = Cloud.joined(clouds, view_weights)
    # The rival learns a whole covariance, and must gain likelihood for each entry.
    price = ENTRY_PRICE * len(joint.rounding) * (len(joint.rounding) + 1) / 2 / n
    if price > 1 or view_weights.min() < view_weights.max():
        return learnt, own_links
    graphs = [learnt, sphered_graph(joint, count, n_kept)]
    first, second = (
        joint.tightness(GraphSpectrum.of(graph.links, k).cut(k, weights, FEW_STARTS, rng))
        for graph in graphs
    )
    return graphs[second - first > price], own_links
