"""Distances between countries' whole trade: a cluster's typical member, and a map of them all."""

import numpy as np

from krafty_lib.method.arrays import Floats, Ints, indicators, squared_lengths
from krafty_lib.method.embedding.pivots import fastmap


def likenesses(flows: Floats) -> Floats:
    """The cosines between the square roots of countries' sales and purchases by partner."""
    roots = np.sqrt(flows)
    lengths = np.sqrt(flows.sum(axis=0) + flows.sum(axis=1))
    profiles = np.hstack([roots, roots[flows.any(axis=1)].T]) / lengths[:, None]
    cosines: Floats = profiles @ profiles.T
    return cosines


def typical_members(cosines: Floats, labels: Ints, trade: Floats) -> Ints:
    """Each cluster's clustroid by Hellinger distance; of equals, the largest trader."""
    first, second = np.nonzero(labels[:, None] == labels)
    distances = np.sqrt(np.maximum(1 - cosines[first, second], 0).round(9))
    order = np.lexsort((-trade, np.bincount(first, distances).round(9), labels))
    return order[np.searchsorted(labels[order], np.arange(labels.max() + 1))]


def map_countries(cosines: Floats, labels: Ints, seed: int) -> Floats:
    """Place countries in a plane, by how like each cluster they trade.

    On the profiles themselves, FastMap's pivots are oddities that are equally far from everyone,
    and the rest fall in a heap between them.
    """
    members = indicators(labels).T.astype(float)
    sums = cosines @ members
    points = sums / np.sqrt((sums * members).sum(axis=0))

    def distances_from(position: int) -> Floats:
        return np.sqrt(squared_lengths(points - points[position]))

    return fastmap(distances_from, len(points), 2, np.random.default_rng(seed))[0]
