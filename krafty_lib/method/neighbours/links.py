"""Each row's nearest neighbours, and the graph that links it to them.

A view's Gaussian kernel is the Gram matrix of infinitely many small soft clusters. The Gram matrix
of their Khatri-Rao product is the elementwise product of those kernels, which is the kernel of the
views side by side. A graph of nearest neighbours keeps its largest entries.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse

from krafty_lib.method.arrays import Floats, Ints, Matrix, row_blocks, smallest, squared_lengths

# With fewer, chance gaps pass for borders.
FEWEST_NEIGHBOURS = 8


def n_neighbours(n_rows: int, k: int, breadth: float = 1) -> int:
    """The neighbours that suit `k` clusters: twice the root of their mean size, within it."""
    size = n_rows / k
    return int(max(1, min(breadth * max(FEWEST_NEIGHBOURS, 2 * np.sqrt(size)), size, n_rows - 2)))


@dataclass(frozen=True)
class Nearest:
    """The (rows, neighbours) positions and squared distances, nearest first."""

    places: Ints
    squares: Floats

    @classmethod
    def among(cls, points: Floats, count: int) -> Self:
        """Enough of each point's neighbours to link it with `count` of them."""
        single: Matrix = points.astype(np.float32)  # half the time, and ranks need no more
        halves = squared_lengths(single) / 2
        places = np.empty((len(points), count + 1), dtype=np.intp)
        squares = np.empty(places.shape)
        for block in row_blocks(len(points), len(points) // 4):
            gaps = halves - single[block] @ single.T
            np.fill_diagonal(gaps[:, block], np.inf)
            places[block], least = smallest(gaps, count + 1)
            squares[block] = 2 * (least + halves[block, None])
        return cls(places, squares)

    def strengths(self, count: int) -> Floats:
        """Weights that sum to one, and fall to nothing at the first neighbour left out."""
        margins = self.squares[:, count, None] - self.squares[:, :count] + 1e-12
        strengths: Floats = margins / margins.sum(axis=1, keepdims=True)
        return strengths

    def links(self, count: int) -> Matrix:
        """The symmetric graph, in which the mean row's links sum to one."""
        n = len(self.places)
        entries = self.strengths(count).ravel(), self.places[:, :count].ravel()
        directed = sparse.csr_array((*entries, np.arange(n + 1) * count), shape=(n, n))
        return (directed + directed.T) / 2


def links_among(points: Floats, count: int) -> Matrix:
    return Nearest.among(points, count).links(count)
