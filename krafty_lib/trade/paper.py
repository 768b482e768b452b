"""The trade recipe of Gao, Lubberts and Pensky (arXiv 2603.04608): an SVD of raw amounts."""

from dataclasses import dataclass

import numpy as np

from krafty_lib.method.arrays import Floats, Ints
from krafty_lib.method.estimators import Krafty
from krafty_lib.method.joint.elbow import elbows
from krafty_lib.method.views.kmeans import kmeans
from krafty_lib.trade.joint import Joint, mase_beside
from krafty_lib.trade.results import Scree
from krafty_lib.trade.sides import VIEW_SCREE_LENGTH, SideFlows, View

# The paper makes one k-means start, and its result moves with the seed. With this many it doesn't.
STARTS = 200

# A row that the kept vectors shrink to less than this share of its trade is rounding error, which
# must not be scaled up into a direction.
NOTHING_LEFT = 1e-9


@dataclass(frozen=True, eq=False)
class SpectralView(View):
    """`axes` (k, partners) takes a country's amounts to its row of U sqrt(S)."""

    axes: Floats

    def assign(self, shares: Floats) -> Ints:
        products = np.tensordot(self.centres, _directions(self.flows, self.axes, shares), axes=1)
        nearest: Ints = ((self.centres**2).sum(axis=1)[:, None, None] - 2 * products).argmin(axis=0)
        return nearest


def fit_spectral_views(
    sold: SideFlows, bought: SideFlows, seed: int, extra: int = 0
) -> tuple[SpectralView, SpectralView]:
    """Cluster each side into k groups, k being the scree's first elbow plus `extra`."""
    return _fit_side(sold, seed, extra), _fit_side(bought, seed, extra)


def _fit_side(flows: SideFlows, seed: int, extra: int) -> SpectralView:
    _, values, right = np.linalg.svd(flows.table)
    top = values[:VIEW_SCREE_LENGTH]
    elbow = elbows(top, 1)[0]
    k = min(elbow + extra, flows.n_countries)
    rank = min(k, int((values > NOTHING_LEFT * values[0]).sum()))
    axes = right[:rank] / np.sqrt(values[:rank, None])
    points = _directions(flows, axes, flows.shares[:, None])[..., 0].T
    distinct, counts = np.unique(points, axis=0, return_counts=True)
    rng = np.random.default_rng(seed)
    centres = kmeans(distinct, counts.astype(float), min(k, len(distinct)), STARTS, rng)
    return SpectralView(flows, centres, Scree(flows.side, tuple(top.tolist()), elbow), axes)


def join_spectral_views(first: SpectralView, second: SpectralView, k: int | None) -> Joint:
    """Cut the product's scree at its first elbow, or at `k`, and agglomerate."""
    views = [first.states, second.states]
    model = Krafty(k_rule=(lambda _: k) if k else "zhu-ghodsi", elbow=1, final_step="agglomerative")
    model.fit(views)
    # Agglomeration puts the cells below the cut, and so any empty one, with the largest cluster.
    cell_labels = np.zeros((len(first.centres), len(second.centres)), dtype=np.intp)
    cell_labels[first.states, second.states] = model.labels_
    scree = Scree("joint", tuple(model.singular_values_.tolist()), model.n_clusters_)
    return Joint(model.labels_, cell_labels, scree, *mase_beside(views))


def _directions(flows: SideFlows, axes: Floats, shares: Floats) -> Floats:
    """Each country's (k, countries, draws) place on the axes, scaled to length one or zero."""
    places = flows.project(shares, axes)
    lengths = np.linalg.norm(places, axis=0)
    is_real = lengths > NOTHING_LEFT * flows.totals(shares)
    directions: Floats = places * (is_real / np.where(is_real, lengths, 1))
    return directions
