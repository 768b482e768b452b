"""Cutting the graph of neighbours into K clusters by its top vectors, and choosing K."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.sparse.linalg import eigsh

from krafty_lib.method.arrays import Floats, Ints, Matrix, unit_rows
from krafty_lib.method.neighbours.links import n_neighbours
from krafty_lib.method.neighbours.metric import NeighbourGraph
from krafty_lib.method.views.kmeans import kmeans, nearest

# Added to every degree, as a share of the mean, so that a few stray rows get no vector.
REGULARISER = 0.1
# Every K is tried up to here, and then each is this much larger than the last.
EVERY_K, K_STEP = 12, 1.17
# The search ends after this many K in a row that don't improve on the best.
PATIENCE = 5
FEW_STARTS = 3
# What `merit` charges for the share of links that are cut, and for lumping rows together.
LEAK_PRICE, LUMP_PRICE = 22.0, 3.0
# Singular values within this share of the first are as good as equal to it.
LEAST_DROP = 0.03
# If there may be no clusters at all, the step after K must be this large. Any cloud can be cut.
CLEAR_STEP = 0.3


@dataclass(frozen=True)
class GraphSpectrum:
    """The top eigenvalues of a normalised graph, falling, and their vectors as columns."""

    values: Floats
    vectors: Floats

    @classmethod
    def of(cls, links: Matrix, k: int) -> Self:
        """As much of the normalised graph's spectrum as up to `k` clusters need."""
        degrees = links.sum(axis=1)
        scales = 1 / np.sqrt(degrees + REGULARISER * degrees.mean())
        matrix = (links * scales[:, None] * scales).tocsr()
        rank = 2 * k + 2
        if len(degrees) < max(200, 6 * rank):
            values, vectors = np.linalg.eigh(matrix.toarray())
        else:
            start = np.random.default_rng(0).normal(size=len(degrees))
            values, vectors = eigsh(matrix, rank, which="LA", tol=1e-4, v0=start)
        return cls(values[::-1][:rank], vectors[:, ::-1][:, :rank])

    @property
    def drops(self) -> Floats:
        """How far each value lies below the first, as a share of it."""
        return np.asarray(1 - self.values / self.values[0])

    def points(self, k: int) -> Floats:
        """The rows after a random walk just long enough to mix within `k` clusters.

        Vectors past the k-th fade, and aren't cut off: a crumb may have taken an earlier place.
        """
        drops = self.drops[: 2 * k + 2]
        points = self.vectors[:, : len(drops)] * np.exp(-drops / (drops[k] + 1e-3))
        return unit_rows(points, 1e-12)

    def cut(self, k: int, weights: Floats, n_init: int, rng: np.random.Generator) -> Ints:
        points = self.points(k)
        return nearest(kmeans(points, weights, k, n_init, rng), points)


def merit(labels: Ints, k: int, graph: NeighbourGraph, weights: Floats) -> float:
    """What the clusters tell of a row, less prices for lumping rows and for parting neighbours."""
    shares = np.bincount(labels, weights) / weights.sum()
    count = n_neighbours(len(labels), k)
    is_cut = labels[graph.nearest.places[:, :count]] != labels[:, None]
    leak = np.average((graph.nearest.strengths(count) * is_cut).sum(axis=1), weights=weights)
    entropy = -shares @ np.log(np.maximum(shares, 1e-300))
    return float(entropy - LUMP_PRICE * shares @ shares - LEAK_PRICE * graph.breadth * leak)


def best_k(graph: NeighbourGraph, weights: Floats, allowed: range, rng: np.random.Generator) -> int:
    """The K whose cut has most merit, with a bonus for a step in the scree after it."""
    k, spectrum = allowed[0], None
    merits: dict[int, float] = {}
    steps: dict[int, float] = {}
    best_merit, misses = -np.inf, 0
    while k in allowed and (misses < PATIENCE or k <= EVERY_K):
        if spectrum is None or len(spectrum.values) < min(2 * k + 2, len(weights)):
            spectrum = GraphSpectrum.of(graph.links, min(max(2 * k, 16), allowed[-1]))
        merits[k] = merit(spectrum.cut(k, weights, FEW_STARTS, rng), k, graph, weights)
        best_merit, misses = (merits[k], 0) if merits[k] > best_merit else (best_merit, misses + 1)
        drops = spectrum.drops + LEAST_DROP
        steps[k] = float(np.log(drops[k] / drops[k - 1])) if k > 1 else 0.0
        k = k + 1 if k < EVERY_K else round(k * K_STEP)
    k = max(merits, key=lambda k: merits[k] + steps[k] / 2)
    return 1 if 1 in allowed and steps[k] < CLEAR_STEP else k
