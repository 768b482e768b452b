"""Joint clusters from a sample of rows and their neighbours; other rows follow their nearest."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.optimize import linear_sum_assignment

from krafty_lib.method.arrays import Floats, Ints, Matrix, row_blocks
from krafty_lib.method.joint.assignment import Assigner, by_weight
from krafty_lib.method.neighbours.coordinates import ViewCoordinates, side_by_side
from krafty_lib.method.neighbours.cuts import FEW_STARTS, GraphSpectrum, best_k
from krafty_lib.method.neighbours.links import n_neighbours, smallest
from krafty_lib.method.neighbours.metric import Cloud, Metric, learnt_metric, sphered_metric
from krafty_lib.method.views.clustered_views import ClusteredViews
from krafty_lib.method.views.fingerprints import Distinct
from krafty_lib.method.views.gaps import Donors
from krafty_lib.method.views.kmeans import kmeans, nearest, squared_distances
from krafty_lib.method.views.mixture import Mixture
from krafty_lib.method.views.view_models import Clusters

# The graph is built on this many rows, in quadratic time.
SAMPLE_ROWS = 3000
# Until K is known, neighbourhoods are sized for this many clusters.
LIKELY_K = 8
# Parts tied rows, whose neighbours would otherwise all be the same few.
JITTER = 1e-3
# A new row follows this many of the sample.
VOTERS = 10
# A view lumps two joint clusters if it links them this densely, against each within itself.
LUMPED = 0.5


@dataclass(frozen=True)
class ByNeighbours(Assigner):
    """A row takes the memberships of the nearest rows of the sample."""

    road = "neighbours"

    parts: Sequence[ViewCoordinates]
    axes: Floats
    sample: Floats  # the views side by side, gaps filled
    members: Floats  # (sample, K)
    vectors: Floats

    def __len__(self) -> int:
        return int(self.members.shape[1])

    def probabilities(self, rows: Sequence[Matrix]) -> Floats:
        return self._interpolated(rows, self.members)

    def embed(self, rows: Sequence[Matrix]) -> Floats:
        return self._interpolated(rows, self.vectors)

    def _interpolated(self, rows: Sequence[Matrix], values: Floats) -> Floats:
        points = side_by_side(self.parts, rows)
        results = np.tile(values.mean(axis=0), (len(points), 1))
        is_known = ~np.isnan(points)
        patterns = np.packbits(is_known, axis=1)
        kinds = np.unique(patterns.view(f"V{patterns.shape[1]}").ravel(), return_inverse=True)[1]
        for kind in range(kinds.max() + 1):
            alike = np.flatnonzero(kinds == kind)
            known = is_known[alike[0]]
            if not (axes := self.axes[known]).any():
                continue
            sample = self.sample[:, known] @ axes
            for block in row_blocks(len(alike), len(sample) // 4):
                own = points[alike[block]][:, known] @ axes
                places, squares = smallest(squared_distances(own, sample), min(VOTERS, len(sample)))
                # A row of the sample keeps its own result, unless it lacks a view.
                is_same = (squares < 1e-9) & known.all()
                votes = np.where(is_same.any(axis=1, keepdims=True), is_same, 1.0)
                votes /= votes.sum(axis=1, keepdims=True)
                results[alike[block]] = np.einsum("nv,nvk->nk", votes, values[places])
        return results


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
    chosen, weights = sample_rows(views)
    rows = [part[chosen] for part in views.rows]
    parts = list(map(ViewCoordinates.fit, views.models, rows))
    sample = side_by_side(parts, rows)
    sample = np.nan_to_num(Donors.among(sample, standardise=False).filled(sample))

    ends = np.cumsum([len(part.grain) for part in parts])
    columns = [np.arange(end - len(part.grain), end) for part, end in zip(parts, ends, strict=True)]
    varied = [v for v, own in enumerate(columns) if sample[:, own].std(axis=0).max() > 1e-6] or [0]
    jittered = sample - sample.mean(axis=0) + rng.normal(scale=JITTER, size=sample.shape)
    clouds = [Cloud.of(jittered[:, columns[v]], parts[v].grain) for v in varied]
    k = int(np.clip(min(LIKELY_K, len(chosen) // 5), allowed[0], allowed[-1]))
    metrics, own_links = _metrics(clouds, views.view_weights[varied], k, allowed, weights, rng)
    metric = metrics[0]
    if len(allowed) > 1:
        k = best_k(metric.links, metric.nearest, weights, allowed, rng)
    spectrum = GraphSpectrum.of(metric.links, k)
    labels = np.unique(spectrum.cut(k, weights, n_init, rng), return_inverse=True)[1]
    labels = by_weight(labels, weights)

    axes = np.zeros((sample.shape[1], metric.axes.shape[1]))
    axes[np.concatenate([columns[v] for v in varied])] = metric.axes
    members = _memberships(labels, metric, spectrum, [sample, sample @ axes], weights, rng)
    assign = ByNeighbours(parts, axes, sample, members, spectrum.vectors[:, :k].copy())
    models = list(views.models)
    for v, links in zip(varied, own_links, strict=True):
        if v in views.open_views and isinstance(model := models[v], Clusters):
            models[v] = _view_clusters(model, rows[v], _lumped(labels, links), weights)
    return Neighbourhoods(assign, np.maximum(spectrum.values, 0), replace(views, models=(*models,)))


def sample_rows(views: ClusteredViews) -> tuple[Ints, Floats]:
    """Distinct rows that are in any view, and their weights."""
    weights = np.maximum.reduce([view.weights for view in views.views])
    return Distinct.among(views.row_hashes, weights).sample(SAMPLE_ROWS)


def _metrics(
    clouds: Sequence[Cloud],
    view_weights: Floats,
    k: int,
    allowed: range,
    weights: Floats,
    rng: np.random.Generator,
) -> tuple[list[Metric], list[Matrix]]:
    """The metrics that were tried, the best first, and the views' own graphs."""
    n = len(weights)
    count, reach = n_neighbours(n, k), n_neighbours(n, allowed[0])
    learnt, own_links = learnt_metric(clouds, view_weights, count, reach)
    joint = Cloud.joined(clouds, view_weights)
    # The rival learns a whole covariance, and must gain a unit of likelihood for each entry.
    price = len(joint.grain) * (len(joint.grain) + 1) / 2 / n
    if price > 1 or view_weights.min() < view_weights.max():
        return [learnt], own_links
    metrics = [learnt, sphered_metric(joint, count, reach)]
    first, second = (
        joint.tightness(GraphSpectrum.of(metric.links, k).cut(k, weights, FEW_STARTS, rng))
        for metric in metrics
    )
    return metrics[::-1] if second - first > price else metrics, own_links


def _memberships(
    labels: Ints,
    metric: Metric,
    spectrum: GraphSpectrum,
    spaces: Sequence[Floats],
    weights: Floats,
    rng: np.random.Generator,
) -> Floats:
    """How often other reasonable clusterings put each row's neighbours in each cluster."""
    k = int(labels.max()) + 1
    own = np.eye(k)[labels]
    rivals = [nearest(kmeans(points, weights, k, FEW_STARTS, rng), points) for points in spaces]
    votes = own.copy()
    for rival in rivals:
        marks = np.eye(k)[rival]
        votes += marks[:, linear_sum_assignment(-own.T @ marks)[1]]
    members: Floats = metric.links @ votes
    members += 1e-6 * own + own * (members.max(axis=1) - (members * own).sum(axis=1))[:, None]
    return members / members.sum(axis=1, keepdims=True)


def _lumped(labels: Ints, links: Matrix) -> Ints:
    """Merge the joint clusters that one view's graph doesn't keep apart."""
    members = np.eye(labels.max() + 1)[labels]
    flows, groups = members.T @ (links @ members), np.arange(members.shape[1])
    while len(flows) > 1:
        density = flows / np.outer(flows.sum(axis=0), flows.sum(axis=0))
        mixing = 2 * density / (np.add.outer(density.diagonal(), density.diagonal()) + 1e-12)
        kept, gone = np.unravel_index(np.triu(mixing, 1).argmax(), mixing.shape)
        if kept == gone or mixing[kept, gone] < LUMPED:
            break
        merged = np.arange(len(flows))
        merged[gone] = kept
        merged[gone + 1 :] -= 1
        joins = np.eye(len(flows) - 1)[merged]
        flows, groups = joins.T @ flows @ joins, merged[groups]
    return groups[labels]


def _view_clusters(model: Clusters, rows: Matrix, labels: Ints, weights: Floats) -> Clusters:
    points = model.projection(rows)
    present = ~np.isnan(points[:, 0])
    points, labels = points[present], labels[present]
    members = (labels == np.unique(labels)[:, None]) * weights[present]
    mixture = Mixture.of_groups(points, members, model.mixture.is_plain)
    mixture = mixture.refitted(points, members, mixture.distances(points), shaped=True)[0]
    return replace(model, mixture=mixture.by_size())
