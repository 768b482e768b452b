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
ITERATIONS = 1
# One that lacks several clusters has little to carry on from, so it takes longer over each new
# one, and makes further swaps.
FRESH_ITERATIONS = 5
FRESH_SWAPS = 3
# New clusters are tried around this many rows, which keeps the search linear in the rows.
N_SEEDS = 96


def search(space: JointSpace, weights: Floats, homes: Ints, loyalty: Floats, k: int) -> Ints:
    """For each run, labels for `k` clusters, or fewer if fewer rows differ.

    `weights` and `homes` are (runs, n), and a newcomer's home is -1. A cluster that goes on keeps
    its label, and a new one gets a label above every home.
    """
    start = np.where(homes.max(axis=1, keepdims=True) < 0, 0, homes)
    n_lacking = k - count_clusters(start).max()
    new_labels = start.max() + 1 + np.arange(n_lacking + FRESH_SWAPS if n_lacking > 1 else 1)
    runs = KMeansRuns(space, weights, new_labels[-1] + 1, homes, loyalty)
    runs.settle(start, ITERATIONS)
    while (has_too_many := _counts(runs) > k).any():
        runs.move(np.where(has_too_many, _merged(runs)[0], runs.labels))
    for label in new_labels[:-1]:
        runs.settle(_add_or_swap(runs, label, k), FRESH_ITERATIONS)
    return _add_or_swap(runs, new_labels[-1], k)


def _add_or_swap(runs: KMeansRuns, label: int, k: int) -> Ints:
    """Labels with a new cluster. A run that has `k` keeps it only if it pays for closing one."""
    before, cost = runs.labels, np.vecdot(runs.costs(), runs.weights)
    runs.move(_seeded(runs, label))
    merged, loss = _merged(runs)
    pays = np.vecdot(runs.costs(), runs.weights) + loss < cost - TIE
    return np.where(_counts(runs) > k, np.where(pays[:, None], merged, before), runs.labels)


def count_clusters(labels: Ints) -> Ints:
    """How many clusters each run has, of (runs, n) labels in which -1 is none."""
    is_used = np.zeros((len(labels), labels.max() + 2), bool)
    is_used[np.arange(len(labels))[:, None], labels] = True
    counts: Ints = is_used[:, :-1].sum(axis=1)
    return counts


def _seeded(runs: KMeansRuns, label: int) -> Ints:
    """Each run's labels, with `label` for the rows that its most useful seed would serve better."""
    costs = runs.costs()
    seeds = _seed_distances(runs.space, runs.weights.mean(axis=0), costs.mean(axis=0))
    totals = [np.minimum(own, seeds) @ each for own, each in zip(costs, runs.weights, strict=True)]
    return np.where(seeds[_first_least(np.array(totals))] < costs - TIE, label, runs.labels)


def _seed_distances(space: JointSpace, weights: Floats, costs: Floats) -> Floats:
    """From each seed to each row. A seed is the mean of the rows that are most like one.

    Those are picked evenly by their rank in `costs`, so that the order of the rows has no say.
    """
    by_cost = np.argsort(-(costs * weights / weights.max()).round(9), kind="stable")
    rows = by_cost[evenly_spaced(len(space), N_SEEDS)]
    alike, own = space.inner_products(rows), (np.arange(len(rows)), rows)
    mean, itself = alike.mean(axis=1), alike[own]
    # Where views are noisy, a row is far more like itself than like its nearest neighbour.
    alike[own] = mean
    halfway = (alike.max(axis=1) + mean) / 2
    alike[own] = np.maximum(itself, halfway) + TIE
    members = np.maximum(alike - halfway[:, None], 0) * weights
    return space.squared_distances(members / members.sum(axis=1, keepdims=True))


def _merged(runs: KMeansRuns) -> tuple[Ints, Floats]:
    """Each run's labels after its cheapest merger, and what that costs: Ward's loss and loyalty."""
    is_open, masses = runs.masses > 0, np.where(runs.masses, runs.masses, 1)[:, :, None]
    mixtures = runs.mixtures(np.ones_like(is_open)).reshape(runs.distances.shape)
    spreads = mixtures @ runs.distances.mT
    gaps = spreads - spreads.diagonal(axis1=1, axis2=2)[:, :, None]
    held = mixtures @ (runs.loyalty * (runs.labels == runs.homes))[:, :, None]
    losses = gaps / (1 / masses + 1 / masses.mT) + masses * held
    can_merge = is_open[:, :, None] & is_open[:, None] & ~np.eye(is_open.shape[1], dtype=bool)
    losses = np.where(can_merge, losses, np.inf).reshape(len(losses), -1)
    closed, kept = np.divmod(_first_least(losses)[:, None], is_open.shape[1])
    return np.where(runs.labels == closed, kept, runs.labels), losses.min(axis=1)


def _counts(runs: KMeansRuns) -> Ints:
    """How many clusters each run has, as a column."""
    counts: Ints = np.count_nonzero(runs.masses, axis=1, keepdims=True)
    return counts


def _first_least(values: Floats) -> Ints:
    firsts: Ints = (values <= values.min(axis=1, keepdims=True) + TIE).argmax(axis=1)
    return firsts
