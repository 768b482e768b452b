"""The best cut of the rows' neighbours into K clusters, and the choice of K."""

from collections.abc import Sequence
from dataclasses import dataclass
from operator import mul

import numpy as np

from krafty_lib.method.arrays import Floats, Ints, Matrix
from krafty_lib.method.core.kmeans import kmeans
from krafty_lib.method.core.product import JointSpace
from krafty_lib.method.neighbours.graph import Graph, Neighbours, links_among, n_neighbours
from krafty_lib.method.neighbours.metric import Cloud
from krafty_lib.method.results import Settings

# The views' own graphs add this much to the joint one. They bridge the fragments that it breaks
# into, but much more would blur clusters that only the views together tell apart.
OWN_LINKS = 0.15
# Every K is tried up to here, and then each is this much larger than the last.
EVERY_K, K_STEP = 12, 1.17
# The search ends once merit has fallen this far below its best.
HOPELESS = 1.5
# A cut's merit is its detail, plus its agreement with plainer methods, less the links it parts.
LEAK_PRICE, AGREEMENT_PRICE = 20.0, 4.0
# While K is searched, the k-means starts of one cut have about this many centres in all.
SEARCH_CENTRES = 100
# Merits that differ by less than about this differ by chance.
MERIT_NOISE = 0.2


@dataclass(frozen=True)
class MeasuredGraph:
    """One way to measure distance, and the graph that it gives."""

    cloud: Cloud
    neighbours: Neighbours
    graph: Graph


@dataclass(frozen=True)
class Cut:
    labels: Ints
    metric: MeasuredGraph
    opinions: list[Ints]  # of spectral clustering and k-means, without a learnt metric
    merit: float


class CutSearch:
    """The rows' graphs under each learnt metric, for `likely_k` clusters and `breadth`."""

    def __init__(
        self,
        views: Sequence[Cloud],
        view_weights: Floats,
        weights: Floats,
        likely_k: int,
        breadth: float,
        settings: Settings,
    ) -> None:
        n, self._settings = len(weights), settings
        count = n_neighbours(n, likely_k, breadth)
        variances = view_weights * [view.fair_variance for view in views]
        self._weights, self._plain = weights, Cloud.joined(views, variances)
        self._plain_graph = Graph(links_among(self._plain.points, count))
        self.view_links = [links_among(view.points, count) for view in views]
        own = sum(map(mul, self.view_links, variances / variances.sum()))

        def metric(cloud: Cloud, bridges: Matrix) -> MeasuredGraph:
            neighbours = Neighbours(cloud.points, max(count, n_neighbours(n, 1)))
            return MeasuredGraph(cloud, neighbours, Graph(neighbours.links(count) + bridges))

        sharp = [view.sharpened(self._plain_graph.links + own) for view in views]
        self._metrics = [metric(Cloud.joined(sharp, variances), OWN_LINKS * own)]
        # Sphering learns a whole covariance, which takes a row for each entry.
        if self._plain.width**2 < n:
            # It undoes the views' weights, so they are applied after it.
            scales = np.repeat(np.sqrt(view_weights), [view.width for view in views])
            self._metrics.append(metric(self._plain.sphered(count).mapped(np.diag(scales)), 0))

    def best_cut(self, allowed: range) -> Cut:
        """Try rising K, and take the cut that is most like the cuts of high merit.

        That is the best one if it stands out, and a middling one among near ties.
        """
        k, cuts = allowed[0], list[Cut]()
        while k in allowed:
            n_init = self._settings.n_init
            if len(allowed) > 1:
                n_init = min(n_init, 1 + SEARCH_CENTRES // k)
            cuts.append(self._cut(k, n_init))
            if k > EVERY_K and cuts[-1].merit < max(cut.merit for cut in cuts) - HOPELESS:
                break
            k = k + 1 if k < EVERY_K else round(k * K_STEP)
        merits = np.array([cut.merit for cut in cuts])
        odds = np.exp((merits - merits.max()) / MERIT_NOISE)
        return max(cuts, key=lambda cut: odds @ [_agreement(cut.labels, c.labels) for c in cuts])

    def _cut(self, k: int, n_init: int) -> Cut:
        """The tightest of the metrics' cuts into `k`."""
        weights = self._weights
        options = weights, k, n_init, self._settings.new_rng()
        labels, metric = max(
            ((kmeans(metric.graph.points(k), *options), metric) for metric in self._metrics),
            key=lambda pair: self._plain.tightness(pair[0]),
        )
        plain = self._plain_graph.points(k), JointSpace(self._plain.points.astype(np.float32))
        opinions = [kmeans(space, *options) for space in plain]

        shares = np.bincount(labels, weights) / weights.sum()
        links = metric.neighbours.links(n_neighbours(len(weights), k)).tocoo()
        is_parted = labels[links.row] != labels[links.col]
        merit = (
            -np.log(shares @ shares)  # the effective number of clusters
            + AGREEMENT_PRICE * np.mean([_agreement(labels, other) for other in opinions])
            - LEAK_PRICE * np.average(is_parted, weights=links.data * weights[links.row])
        )
        return Cut(labels, metric, opinions, float(merit))


def _agreement(first: Ints, second: Ints) -> float:
    """The adjusted Rand index; scikit-learn's checks take ten times as long as the sum."""
    together, in_first, in_second = (
        (sizes := np.bincount(labels)) @ (sizes - 1.0)
        for labels in (first * (second.max() + 1) + second, first, second)
    )
    chance = in_first * in_second / (len(first) * (len(first) - 1))
    most = (in_first + in_second) / 2
    return float((together - chance) / (most - chance)) if most > chance else 1.0
