"""The graph that links each row to its nearest neighbours, and its spectrum.

A view's Gaussian kernel is the Gram matrix of infinitely many small soft clusters. The Gram matrix
of their Khatri-Rao product is the elementwise product of those kernels, which is the kernel of the
views side by side. A graph of nearest neighbours keeps its largest entries.
"""

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import eigsh
from sklearn.neighbors import NearestNeighbors

from krafty_lib.method.arrays import Floats, Matrix, unit_rows
from krafty_lib.method.core.product import JointSpace

# With fewer, chance gaps pass for borders.
FEWEST_NEIGHBOURS = 8
# Added to every degree, as a share of the mean, so that a few stray rows get no singular vector.
REGULARISER = 0.1


def n_neighbours(n_rows: int, k: int, breadth: float = 1) -> int:
    """The neighbours that suit `k` clusters: twice the root of their mean size, within it."""
    size = n_rows / k
    return int(max(1, min(breadth * max(FEWEST_NEIGHBOURS, 2 * np.sqrt(size)), size, n_rows - 2)))


class Neighbours:
    """Each point's `most` nearest others, from which links to that many or fewer are made."""

    def __init__(self, points: Floats, most: int) -> None:
        search = NearestNeighbors(n_neighbors=most + 1, algorithm="brute").fit(points)
        distances, self._places = search.kneighbors()
        self._squares = distances**2

    def links(self, count: int) -> Matrix:
        """The symmetric graph. A row's links sum to one, and fade out at the first row left out."""
        n = len(self._places)
        margins = self._squares[:, count, None] - self._squares[:, :count] + 1e-12
        margins /= margins.sum(axis=1, keepdims=True)
        entries = margins.ravel(), self._places[:, :count].ravel(), np.arange(n + 1) * count
        directed = sparse.csr_array(entries, shape=(n, n))
        return (directed + directed.T) / 2


def links_among(points: Floats, count: int) -> Matrix:
    return Neighbours(points, count).links(count)


class Graph:
    """Weighted links, and as much of their normalised spectrum as has been asked for."""

    def __init__(self, links: Matrix) -> None:
        self.links = links
        degrees = links.sum(axis=1)
        scales = 1 / np.sqrt(degrees + REGULARISER * degrees.mean())
        self._normalised = (links * scales[:, None] * scales).tocsr()
        self._values, self._vectors = np.zeros(0), np.zeros((0, 0))

    def spectrum(self, k: int) -> tuple[Floats, Floats]:
        """The top 2k + 2 eigenvalues, falling, and their vectors as columns."""
        n, wanted = self.links.shape[0], 2 * k + 2
        if len(self._values) < min(wanted, n):
            rank = max(wanted, 2 * len(self._values), 32)  # a search for K will soon ask for more
            if n < 6 * rank:
                values, vectors = np.linalg.eigh(self._normalised.toarray())
            else:
                start = np.random.default_rng(0).normal(size=n)
                values, vectors = eigsh(self._normalised, rank, which="LA", tol=1e-4, v0=start)
            self._values, self._vectors = values[::-1], vectors[:, ::-1]
        return self._values[:wanted], self._vectors[:, :wanted]

    def points(self, k: int) -> JointSpace:
        """The rows after a random walk that is just long enough to mix within `k` clusters.

        Vectors past the k-th fade, and aren't cut off: a handful of tightly linked rows can have
        a higher eigenvalue than a real cluster.
        """
        values, vectors = self.spectrum(k)
        drops = 1 - values / values[0]
        points = unit_rows(vectors * np.exp(-drops / (drops[k] + 1e-3)), 1e-12)
        return JointSpace(points.astype(np.float32))
