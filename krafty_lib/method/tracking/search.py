"""Weighted k-means that starts from known labels, and in which leaving a cluster has a cost.

This is evolutionary clustering (Chakrabarti, Kumar and Tomkins, 2006) with a cost per mover.
Nothing in it is random.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from krafty_lib.method.arrays import Floats, Ints
from krafty_lib.method.tracking.space import JointSpace, centres_of, evenly_spaced

MAX_ITERATIONS = 30
# New clusters are tried around this many rows at most, which keeps the search linear in the rows.
MAX_SEEDS = 256
# With K clusters, a new one is tried if its seed saves this share of what a merger would cost.
PROMISING = 0.5
# Costs that differ by less than this differ by rounding alone.
TIE = 1e-9


@dataclass(frozen=True, eq=False)
class Partition:
    """`labels` are positions in `slots`, which number the clusters for the whole search.

    A cluster of the start has its label there as its slot. `mixtures` gives each centre as a
    weighted mean of the rows. `distances` is (k, n): squared, from each centre to each row.
    `costs` is each row's distance to its own centre, less its loyalty if it stayed.
    """

    labels: Ints
    slots: Ints
    mixtures: Floats
    distances: Floats
    costs: Floats

    def __len__(self) -> int:
        return len(self.slots)


@dataclass(frozen=True, eq=False)
class LoyalKMeans:
    """`start` labels the rows from 0, or -1 for a newcomer; `weights` sum to one."""

    space: JointSpace
    weights: Floats
    start: Ints
    loyalty: Floats

    def run(self, k: int) -> Ints:
        """The best labels found for `k` clusters, or fewer if fewer rows differ."""
        best = self._settle(self.start if self.start.max() >= 0 else np.zeros_like(self.start))
        while len(best) > k:
            best = self._merge(best)
        for _ in range(3 * k):
            total = self.weights @ best.costs
            savings = total - np.minimum(best.costs, self._seed_distances) @ self.weights
            is_full = len(best) == k
            hurdle = PROMISING * self._merge_losses(best).min() if is_full else 0
            if savings.max() <= hurdle + TIE:
                break
            tried = self._add(best, int((savings >= savings.max() - TIE).argmax()))
            if len(tried) > k:
                tried = self._merge(tried)
            if is_full and (len(tried) < k or total - self.weights @ tried.costs < TIE):
                break
            best = tried
        return best.labels

    def _settle(self, slot_of: Ints) -> Partition:
        """Lloyd's algorithm, from each row's slot."""
        for remaining in range(MAX_ITERATIONS, -1, -1):
            masses = np.bincount(slot_of + 1, self.weights)[1:]
            (slots,) = masses.nonzero()
            mixtures = (slot_of == slots[:, None]) * self.weights / masses[slots, None]
            distances = self.space.squared_distances(mixtures)
            costs = np.where(self.start == slots[:, None], distances - self.loyalty, distances)
            nearest = slots[(costs <= costs.min(axis=0) + TIE).argmax(axis=0)]
            if not remaining or (nearest == slot_of).all():
                break
            slot_of = nearest
        labels = np.searchsorted(slots, slot_of)
        return Partition(labels, slots, mixtures, distances, costs[labels, np.arange(len(labels))])

    @cached_property
    def _seed_distances(self) -> Floats:
        """From each seed to each row. A seed is the mean of the rows that are most like one."""
        rows = evenly_spaced(len(self.space), MAX_SEEDS)
        alike, own = self.space.inner_products(rows), (np.arange(len(rows)), rows)
        mean, itself = alike.mean(axis=1), alike[own]
        # Where views are noisy, a row is far more like itself than like its nearest neighbour.
        alike[own] = mean
        halfway = (alike.max(axis=1) + mean) / 2
        alike[own] = np.maximum(itself, halfway) + TIE
        alike -= halfway[:, None]
        np.maximum(alike, 0, out=alike)
        alike *= self.weights
        return self.space.squared_distances(centres_of(alike))

    def _add(self, old: Partition, seed: int) -> Partition:
        joins = self._seed_distances[seed] < old.costs - TIE
        free_slot = max(old.slots[-1], self.start.max()) + 1
        return self._settle(np.where(joins, free_slot, old.slots[old.labels]))

    def _merge(self, old: Partition) -> Partition:
        losses = self._merge_losses(old)
        closed, kept = divmod(int((losses <= losses.min() + TIE).argmax()), len(old))
        return self._settle(old.slots[np.where(old.labels == closed, kept, old.labels)])

    def _merge_losses(self, old: Partition) -> Floats:
        """The cost of closing each cluster to join each other one: Ward's loss, and loyalty."""
        masses = np.bincount(old.labels, self.weights)
        spreads = old.mixtures @ old.distances.T
        gaps = spreads - spreads.diagonal()[:, None]
        stayed = self.start == old.slots[old.labels]
        lost_loyalty = np.bincount(old.labels, self.weights * self.loyalty * stayed)
        losses: Floats = gaps / (1 / masses + 1 / masses[:, None]) + lost_loyalty[:, None]
        np.fill_diagonal(losses, np.inf)
        return losses
