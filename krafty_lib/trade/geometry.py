"""Distances between countries' whole trade: a cluster's typical member, and a map of them all."""

import numpy as np

from krafty_lib.method.arrays import Floats, Ints
from krafty_lib.method.embedding.fastmap import FastMap
from krafty_lib.method.views.kmeans import squared_distances
from krafty_lib.trade.sides import SideFlows, unit_rows


def trade_profiles(exports: SideFlows, imports: SideFlows) -> Floats:
    """Square roots of the shares that each customer and supplier has in a country's trade.

    The Euclidean distance between two rows is their Hellinger distance, times the root of two.
    """
    return unit_rows(np.sqrt(np.hstack([exports.table, imports.table])))


def clustroid(profiles: Floats, trade: Floats) -> int:
    """The row with the least sum of distances to the others; of equals, the largest trader."""
    sums = np.sqrt(squared_distances(profiles, profiles)).sum(axis=1)
    return int(np.lexsort((-trade, sums.round(5)))[0])


def map_countries(profiles: Floats, labels: Ints, seed: int) -> Floats:
    """Place countries in a plane, by how like each cluster they trade.

    On the profiles themselves, FastMap's pivots are oddities that are equally far from everyone,
    and the rest fall in a heap between them.
    """
    archetypes = unit_rows(np.eye(labels.max() + 1)[labels].T @ profiles)
    places: Floats = FastMap(2, random_state=seed).fit_transform(profiles @ archetypes.T)
    return places
