"""Weighted k-means that starts from known labels, and in which leaving a cluster has a cost.

This is evolutionary clustering (Chakrabarti, Kumar and Tomkins, 2006) with a cost per mover.
Nothing in it is random.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from krafty_lib.method.arrays import Floats, Ints
from krafty_lib.method.tracking.space import JointSpace, centres_of

MAX_ITERATIONS = 30
# New clusters are tried around this many rows at most, which keeps the search linear in the rows.
MAX_SEEDS = 256
# Costs that differ by less than this differ by rounding alone.
TIE = 1e-9


@dataclass(frozen=True, eq=False)
class Partition:
    """`labels` are positions in `slots`, where a cluster that was there at the start has its label.

    `distances` is (k, n): squared, from each centre to each row. `costs` is each row's distance to
    its own centre, less its loyalty if it stayed.
    """

    labels: Ints
    slots: Ints
    mixtures: Floats
    distances: Floats
    costs: Floats

    def __len__(self) -> int:
        return len(self.slots)


@dataclass(frozen=True, eq=False)
class Search:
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
        for _ in range(2 * k):
            if len(best) == k or (larger := self._add(best)) is best:
                break
            best = larger
        for _ in range(k):
            swapped = self._add(best)
            if len(swapped) > k:
                swapped = self._merge(swapped)
            if len(swapped) < len(best) or self.weights @ (best.costs - swapped.costs) < TIE:
                break
            best = swapped
        return best.labels

    def _settle(self, slot_of: Ints) -> Partition:
        """Lloyd's algorithm, from each row's slot."""
        for remaining in range(MAX_ITERATIONS, -1, -1):
            slots = np.flatnonzero(np.bincount(slot_of + 1)[1:])
            mixtures = centres_of((slot_of == slots[:, None]) * self.weights)
            distances = self.space.squared_distances(mixtures)
            costs = distances - (self.start == slots[:, None]) * self.loyalty
            nearest = slots[(costs <= costs.min(axis=0) + TIE).argmax(axis=0)]
            if not remaining or (nearest == slot_of).all():
                break
            slot_of = nearest
        labels = np.searchsorted(slots, slot_of)
        return Partition(labels, slots, mixtures, distances, costs[labels, np.arange(len(labels))])

    @cached_property
    def _seed_distances(self) -> Floats:
        """From each seed to each row. A seed is the mean of the rows that are most like one."""
        n_rows = len(self.space)
        rows = np.linspace(0, n_rows - 1, min(n_rows, MAX_SEEDS)).astype(np.intp)
        alike = self.space.inner_products(rows)
        # A row is far more like itself than like any other, where views are noisy.
        best_other = np.partition(alike, max(n_rows - 2, 0), axis=1)[:, [max(n_rows - 2, 0)]]
        halfway = (best_other + alike.mean(axis=1, keepdims=True)) / 2
        near = np.maximum(alike - halfway, 0) * self.weights
        near[np.arange(len(rows)), rows] += TIE
        return self.space.squared_distances(centres_of(near))

    def _add(self, old: Partition) -> Partition:
        """Open a cluster at the seed that saves the most; return `old` if none saves anything."""
        savings = np.maximum(old.costs - self._seed_distances, 0) @ self.weights
        if savings.max() < TIE:
            return old
        seed = self._seed_distances[(savings >= savings.max() - TIE).argmax()]
        free_slot = max(old.slots[-1], self.start.max()) + 1
        return self._settle(np.where(seed < old.costs - TIE, free_slot, old.slots[old.labels]))

    def _merge(self, old: Partition) -> Partition:
        """Close the cluster that costs the least to join to another, by Ward's rule and loyalty."""
        masses = np.bincount(old.labels, self.weights)
        spreads = old.mixtures @ old.distances.T
        gaps = spreads - spreads.diagonal()[:, None]
        stayed = self.start == old.slots[old.labels]
        lost_loyalty = np.bincount(old.labels, self.weights * self.loyalty * stayed)
        loss = gaps * np.outer(masses, masses) / np.add.outer(masses, masses)
        loss += lost_loyalty[:, None] + np.diag(np.full(len(old), np.inf))
        closed, kept = divmod(int((loss <= loss.min() + TIE).argmax()), len(old))
        return self._settle(old.slots[np.where(old.labels == closed, kept, old.labels)])
