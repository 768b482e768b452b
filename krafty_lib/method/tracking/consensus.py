"""One partition from many perturbed runs, by evidence accumulation (Fred and Jain, 2005).

A single run of k-means hangs on near ties, which the least noise tips. The share of runs in which
two rows are together changes little under that noise, and so do the clusters that are cut from it.
"""

from collections.abc import Hashable, Sequence
from hashlib import shake_128

import numpy as np
from scipy.cluster.hierarchy import linkage
from scipy.spatial.distance import squareform

from krafty_lib.method.arrays import Floats, Ints, compact, indicators
from krafty_lib.method.core.product import JointSpace
from krafty_lib.method.tracking.embedding import evenly_spaced
from krafty_lib.method.tracking.search import count_clusters

# A run multiplies each row's weight by one of these, chosen by a byte of a hash.
FACTORS: Floats = np.geomspace(1 / 2.4, 2.4, 256)
# Two rows' own likeness is added to their share of the runs with this weight. It settles ties.
LIKENESS_VOTE = 0.4
# Having been together the time before adds this much, times the root of their loyalty. The root
# keeps a whole cluster from being broken up for one unsteady time.
LOYALTY_VOTE = 0.8
# Linkage is quadratic, so of more rows than this only some are linked, and the rest then placed.
MAX_LINKED = 2000


def perturbations(rows: Sequence[Hashable], time: float, n_runs: int) -> Floats:
    """The (runs, n) factors for the rows' weights.

    Each comes from a hash of the row's name and the time, so it depends on no other row, on no
    order of rows, and on no library's generator.
    """
    if n_runs == 1:
        return np.ones((1, len(rows)))
    stamp = f" at {float(time)}"
    digests = b"".join(shake_128(f"{row}{stamp}".encode()).digest(n_runs) for row in rows)
    return FACTORS[np.frombuffer(digests, np.uint8).reshape(-1, n_runs).T.copy()]


def consensus(space: JointSpace, runs: Ints, last: Ints, loyalty: Floats) -> Ints:
    """Labels from 0 for as many clusters as the (runs, n) labels have, by average linkage.

    `last` is each row's cluster of the time before, or -1.
    """
    if len(runs) == 1 or len(space) == 1:
        return compact(runs[0])
    linked = evenly_spaced(len(space), MAX_LINKED)
    groups, before = runs[:, linked].astype(np.min_scalar_type(runs.max())), last[linked]
    counts = np.zeros((len(linked),) * 2, np.min_scalar_type(len(runs)))
    for each in groups:
        counts += each[:, None] == each
    holds = np.sqrt(LOYALTY_VOTE * np.sqrt(loyalty[linked])) * (before >= 0)
    together = LIKENESS_VOTE * space.inner_products(linked).take(linked, axis=1)
    together += counts / len(runs) + np.outer(holds, holds) * (before[:, None] == before)
    pairs = squareform(together, checks=False).round(9)
    k = min(count_clusters(runs).max(), len(linked))
    labels = _cut(linkage(pairs.max() - pairs, "average"), k)
    if len(linked) == len(space):
        return labels
    known = np.full(len(space), -1)
    known[linked] = labels
    return compact(votes_for(runs, known, np.ones(len(space))).argmax(axis=0))


def _cut(tree: Floats, k: int) -> Ints:
    """The labels of a linkage's last `k` clusters. SciPy's cut gives fewer where merges tie."""
    n_rows = len(tree) + 1
    merges = tree[: n_rows - k, :2].astype(np.intp)
    parents = np.arange(2 * n_rows - k)
    parents[merges] = parents[n_rows:, None]
    while (parents != (grandparents := parents[parents])).any():
        parents = grandparents
    return compact(parents[:n_rows])


def votes_for(runs: Ints, labels: Ints, weights: Floats) -> Floats:
    """The (k, n) share of runs that put each row in each cluster; a label of -1 is in none.

    A run's group stands for a cluster when each is the other's best weighted Jaccard overlap.
    """
    if len(runs) == 1:
        return indicators(labels).astype(float)
    (n_runs, n_rows), width, k = runs.shape, runs.max() + 1, labels.max() + 1
    groups = runs + width * np.arange(n_runs)[:, None]  # numbered across the runs
    cells = (groups * (k + 1) + labels + 1).ravel()
    shared = np.bincount(cells, np.tile(weights, n_runs), n_runs * width * (k + 1))
    shared = shared.reshape(n_runs, width, k + 1)[:, :, 1:]
    overlaps = (
        shared / (shared.sum(axis=2, keepdims=True) + shared[0].sum(axis=0) - shared)
    ).round(9)
    best = overlaps.argmax(axis=2)
    is_mutual = np.take_along_axis(overlaps.argmax(axis=1), best, axis=1) == np.arange(width)
    voted = np.where(is_mutual, best, k).take(groups)
    counts = np.bincount((voted * n_rows + np.arange(n_rows)).ravel(), minlength=(k + 1) * n_rows)
    shares: Floats = counts.reshape(k + 1, n_rows)[:k] / n_runs
    return shares
