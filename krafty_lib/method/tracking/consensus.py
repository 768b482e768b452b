"""One partition from many perturbed runs, by evidence accumulation (Fred and Jain, 2005).

A single run of k-means hangs on near ties, which the least noise tips. The share of runs in which
two rows are together changes little under that noise, and so do the clusters that are cut from it.
"""

from collections.abc import Hashable, Sequence
from hashlib import shake_128

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform

from krafty_lib.method.arrays import Floats, Ints, compact
from krafty_lib.method.core.product import JointSpace
from krafty_lib.method.tracking.embedding import evenly_spaced

# A run multiplies each row's weight by a factor of up to this, or divides it by as much.
MOST_FACTOR = 2.4
# The rows' own likeness counts as this share of the runs. It settles tied votes.
LIKENESS_VOTE = 0.5
# So does having been together the time before, for each unit of loyalty.
LOYALTY_VOTE = 2.0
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
    factors: Floats = np.geomspace(1 / MOST_FACTOR, MOST_FACTOR, 256)
    return factors[np.frombuffer(digests, np.uint8).reshape(-1, n_runs).T.copy()]


def consensus(space: JointSpace, runs: Ints, last: Ints, loyalty: Floats) -> Ints:
    """Labels from 0 for as many clusters as the (runs, n) labels have, by average linkage.

    `last` is each row's cluster of the time before, or -1.
    """
    k = max(len(set(labels)) for labels in runs.tolist())
    if len(runs) == 1 or k == 1:
        return compact(runs[0])
    linked = evenly_spaced(len(space), MAX_LINKED)
    votes, before = runs[:, linked].astype(np.min_scalar_type(runs.max())), last[linked]
    together = (votes[:, :, None] == votes[:, None]).sum(axis=0, dtype=np.uint16) / len(runs)
    together += LIKENESS_VOTE * space.inner_products(linked)[:, linked].round(9)
    holds = np.sqrt(LOYALTY_VOTE * loyalty[linked]) * (before >= 0)
    together += np.outer(holds, holds) * (before[:, None] == before)
    tree = linkage(squareform(together.max() - together, checks=False), "average")
    labels = fcluster(tree, k, "maxclust") - 1
    if len(linked) < len(space):
        return compact(company(runs, labels, linked).argmax(axis=0))
    return labels


def company(runs: Ints, labels: Ints, rows: Ints) -> Floats:
    """How often each row is with each cluster's members, as (k, n); `rows` have `labels`."""
    sizes, width = np.bincount(labels), runs.max() + 1
    groups = runs + width * np.arange(len(runs))[:, None]  # numbered across the runs
    shares = np.zeros((len(runs) * width, len(sizes)))
    np.add.at(shares, (groups[:, rows], labels), 1 / sizes[labels])
    together: Floats = sum(shares[each] for each in groups).T / len(runs)
    return np.minimum(together, 1)
