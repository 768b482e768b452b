"""Runs of weighted k-means that start from known labels, and in which leaving a cluster has a cost.

This is evolutionary clustering (Chakrabarti, Kumar and Tomkins, 2006) with a cost per mover.
Lloyd's algorithm can't open or close a cluster, so those two steps are added. Nothing is random.
"""

import numpy as np

from krafty_lib.method.arrays import Floats, Ints
from krafty_lib.method.core.kmeans import TIE, KMeansRuns
from krafty_lib.method.core.product import JointSpace
from krafty_lib.method.tracking.embedding import evenly_spaced

# A run needn't converge: the next time carries on from it, and the other runs outvote its slips.
ITERATIONS = 2
# New clusters are tried around this many rows at most, which keeps the search linear in the rows.
MAX_SEEDS = 256


def search(space: JointSpace, weights: Floats, homes: Ints, loyalty: Floats, k: int) -> Ints:
    """For each run, labels for `k` clusters, or fewer if fewer rows differ.

    `weights` and `homes` are (runs, n), and a newcomer's home is -1. A cluster that goes on keeps
    its label, and a new one gets a label above every home.
    """
    start = np.where(homes.max(axis=1, keepdims=True) < 0, 0, homes)
    most = max(len(set(labels) - {-1}) for labels in start.tolist())
    new_labels = start.max() + 1 + np.arange(max(k - most, 0) + (most >= k or len(homes) == 1))
    runs = KMeansRuns(space, weights, new_labels[-1] + 1, homes, loyalty)
    runs.settle(start, ITERATIONS)
    _merge_down(runs, k)

    seeds = _seed_distances(space, weights.mean(axis=0))
    for new_label in new_labels:
        before, costs, was_full = runs.labels, runs.costs(), _counts(runs) == k
        seeded = [np.minimum(own, seeds) @ each for own, each in zip(costs, weights, strict=True)]
        joins = seeds[_first_least(np.array(seeded))] < costs - TIE
        runs.move(np.where(joins, new_label, before))
        _merge_down(runs, k)
        gains = np.vecdot(costs - runs.costs(), weights)
        is_kept = ~was_full | ((gains > TIE) & (_counts(runs) == k))
        labels = np.where(is_kept[:, None], runs.labels, before)
        if new_label < new_labels[-1]:
            runs.move(labels)
    return labels


def _seed_distances(space: JointSpace, weights: Floats) -> Floats:
    """From each seed to each row. A seed is the mean of the rows that are most like one."""
    rows = evenly_spaced(len(space), MAX_SEEDS)
    alike, own = space.inner_products(rows), (np.arange(len(rows)), rows)
    mean, itself = alike.mean(axis=1), alike[own]
    # Where views are noisy, a row is far more like itself than like its nearest neighbour.
    alike[own] = mean
    halfway = (alike.max(axis=1) + mean) / 2
    alike[own] = np.maximum(itself, halfway) + TIE
    members = np.maximum(alike - halfway[:, None], 0) * weights
    return space.squared_distances(members / members.sum(axis=1, keepdims=True))


def _merge_down(runs: KMeansRuns, k: int) -> None:
    """Close the cheapest clusters of each run that has more than `k`."""
    while (has_too_many := _counts(runs) > k).any():
        closed, kept = np.divmod(_first_least(_merge_losses(runs))[:, None], runs.masses.shape[1])
        moves = has_too_many[:, None] & (runs.labels == closed)
        runs.settle(np.where(moves, kept, runs.labels), 1)


def _merge_losses(runs: KMeansRuns) -> Floats:
    """The (runs, k * k) cost of closing each cluster to join each other: Ward's, and loyalty."""
    is_open, masses = runs.masses > 0, np.where(runs.masses, runs.masses, 1)[:, :, None]
    spreads = runs.mixtures @ runs.distances.mT
    gaps = spreads - spreads.diagonal(axis1=1, axis2=2)[:, :, None]
    held = runs.mixtures @ (runs.loyalty * (runs.labels == runs.homes))[:, :, None]
    losses = gaps / (1 / masses + 1 / masses.mT) + masses * held
    can_merge = is_open[:, :, None] & is_open[:, None] & ~np.eye(is_open.shape[1], dtype=bool)
    return np.where(can_merge, losses, np.inf).reshape(len(losses), -1)


def _counts(runs: KMeansRuns) -> Ints:
    counts: Ints = (runs.masses > 0).sum(axis=1)
    return counts


def _first_least(values: Floats) -> Ints:
    firsts: Ints = (values <= values.min(axis=1, keepdims=True) + TIE).argmax(axis=1)
    return firsts
