"""The trade recipe of Gao, Lubberts and Pensky (arXiv 2603.04608): an SVD of raw amounts."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from krafty_lib.method.arrays import Floats, Ints, unit_rows
from krafty_lib.method.core.confidence import cluster_chances, confidence_and_stability
from krafty_lib.method.core.kmeans import KMeansRuns, kmeans
from krafty_lib.method.core.product import JointSpace
from krafty_lib.method.core.scree import elbows
from krafty_lib.method.estimators import Krafty, Mase
from krafty_lib.method.tracking.embedding import embed
from krafty_lib.method.tracking.lineage import Lineage
from krafty_lib.trade.matrix import Recipe, TradeMatrix
from krafty_lib.trade.results import Grouping, Scree, Side

SCREE_LENGTH = 20
# The paper makes one k-means start, and its result moves with the seed. With this many it doesn't.
STARTS = 200
# A row that the kept vectors shrink to less than this share of its trade is rounding error, which
# must not be scaled up into a direction.
NOTHING_LEFT = 1e-9
# Confidence takes a cluster to spread this much about its centre, among rows of length one.
VARIANCE = 0.04


@dataclass(frozen=True, eq=False)
class SpectralView:
    """`points` are the rows of U sqrt(S), scaled to length one or zero."""

    points: Floats
    labels: Ints
    scree: Scree


def follow_years(matrices: Sequence[TradeMatrix], recipe: Recipe) -> Iterator[Grouping]:
    """Each year is clustered by itself, and only its ids come from the year before."""
    joint, exporters, importers = Lineage(), Lineage(), Lineage()
    for matrix in matrices:
        exports, imports = _views_with_room(matrix, recipe)
        labels, scree = join("joint", exports, imports, recipe.k)
        rows, weights = matrix.countries.tolist(), matrix.id_weights()
        ids = joint.advance(rows, labels, weights)
        confidence, stability = confidence_and_stability(_chances(exports, imports, labels), labels)
        yield Grouping(
            ids,
            exporters.advance(rows, exports.labels, weights),
            importers.advance(rows, imports.labels, weights),
            confidence,
            dict(zip(ids.tolist(), stability[labels].tolist(), strict=True)),
            (exports.scree, imports.scree, scree, join("mase", exports, imports)[1]),
        )


def spectral_views(
    matrix: TradeMatrix, seed: int, extra: int = 0
) -> tuple[SpectralView, SpectralView]:
    """Cluster each side into k groups, k being the scree's first elbow plus `extra`."""
    flows = matrix.to_dense()
    left, values, right = np.linalg.svd(flows)
    top = values[:SCREE_LENGTH]
    elbow = elbows(top, 1)[0]
    k = min(elbow + extra, len(flows))
    rank = min(k, int((values > NOTHING_LEFT * values[0]).sum()))

    def view(side: Side, table: Floats, partners: Floats) -> SpectralView:
        places = table @ partners[:, :rank] / np.sqrt(values[:rank])
        is_real = np.linalg.norm(places, axis=1) > NOTHING_LEFT * table.sum(axis=1)
        points = unit_rows(places * is_real[:, None])
        distinct, of_row, counts = np.unique(
            points, axis=0, return_inverse=True, return_counts=True
        )
        space, rng = JointSpace(distinct), np.random.default_rng(seed)
        labels = kmeans(space, counts.astype(float), min(k, len(distinct)), STARTS, rng)[of_row]
        return SpectralView(points, labels, Scree(side, tuple(top.tolist()), elbow))

    return view("export", flows, right.T), view("import", flows.T, left)


def join(
    kind: Literal["joint", "mase"], first: SpectralView, second: SpectralView, k: int | None = None
) -> tuple[Ints, Scree]:
    """Cut the scree at its first elbow, or at `k`, and agglomerate."""
    n_clusters: int | Literal["auto"] = min(k, _count_cells(first, second)) if k else "auto"
    if kind == "mase":
        model = Mase(n_clusters, elbow=1, final_step="agglomerative")
    else:
        model = Krafty(n_clusters, k_rule="zhu-ghodsi", elbow=1, final_step="agglomerative")
    model.fit([first.labels, second.labels])
    return model.labels_, Scree(kind, tuple(model.singular_values_.tolist()), model.n_clusters_)


def _chances(exports: SpectralView, imports: SpectralView, labels: Ints) -> Floats:
    """Each cluster's (k, n) chance for each country, by its distance in the views' product."""
    space = JointSpace.product_of([embed(view.points, "cosine", "") for view in (exports, imports)])
    clusters = KMeansRuns(space, np.ones((1, len(labels))), labels.max() + 1)
    clusters.move(labels[None])
    return cluster_chances(clusters.distances[0], VARIANCE)


def _views_with_room(matrix: TradeMatrix, recipe: Recipe) -> tuple[SpectralView, SpectralView]:
    """Both views, with extra clusters if a given K needs more cells than the usual ones make."""
    best, extra, k = spectral_views(matrix, recipe.seed), 1, recipe.k or 1
    while _count_cells(*best) < k and extra < 2 * min(k, len(matrix.countries)):
        best = max(best, spectral_views(matrix, recipe.seed, extra), key=lambda v: _count_cells(*v))
        extra *= 2
    return best


def _count_cells(first: SpectralView, second: SpectralView) -> int:
    return len(set(zip(first.labels.tolist(), second.labels.tolist(), strict=True)))
