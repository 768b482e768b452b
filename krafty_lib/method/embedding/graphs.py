"""Adjacency spectral embedding: a graph as a view of features.

Sussman, Tang, Fishkind and Priebe (2012), "A consistent adjacency spectral embedding for
stochastic blockmodel graphs".
"""

import sys
from typing import Any, Literal, Self

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.utils.validation import check_array, check_is_fitted

from krafty_lib.method.arrays import Floats, Matrix, one_thread
from krafty_lib.method.checks import check_choice, check_count_or_auto
from krafty_lib.method.core.scree import elbows
from krafty_lib.method.frames import aligned, indexed_like, is_labelled_square, is_networkx
from krafty_lib.method.svd import ROUNDING, scale_rows, top_spectrum

# The search for the dimension starts with this many singular values, and doubles them as needed.
FIRST_RANK = 20
# Enough to count the values above the noise. Those within it crowd closer as a graph grows, and
# telling them apart exactly would take most of the time.
COUNTING_TOLERANCE = 0.02


class AdjacencyEmbedding(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Embed a graph's nodes as the rows of U sqrt(S), V sqrt(S) or both, where A = U S V'.

    Parameters
    ----------
    n_components : int or "auto"
        The singular vectors per side. "auto" takes those above what random edges would give, or
        above the first elbow if that is more, and at least two.
    side : "both", "out" or "in"
        Describe a node of a directed graph by the links that it sends, receives, or both side by
        side. So one graph can be two views. "out" and "in" also take a rectangular matrix.
    normalize : bool
        Correct for degree, so that nodes group by whom they link to and not by how much: A is the
        regularised Laplacian, and each side's rows have length one. A node without links stays at
        zero. Turn it off if groups differ only in how much they link.

    Attributes
    ----------
    singular_values_ : array of shape (n_components_,)
        Those of A, falling.
    n_components_ : int
        At most the matrix's rank.
    is_directed_ : bool
        Whether A isn't symmetric. With side="both" there are then twice as many columns.

    Examples
    --------
    >>> two_pairs = [[0, 2, 0, 0], [2, 0, 0, 0], [0, 0, 0, 1], [0, 0, 1, 0]]
    >>> AdjacencyEmbedding(2).fit_transform(two_pairs).shape
    (4, 2)
    """

    def __init__(
        self,
        n_components: int | Literal["auto"] = "auto",
        *,
        side: Literal["both", "out", "in"] = "both",
        normalize: bool = True,
    ) -> None:
        self.n_components = n_components
        self.side = side
        self.normalize = normalize

    @one_thread()
    def fit(self, graph: Any, y: None = None) -> Self:
        """Decompose a networkx graph, or an adjacency matrix: dense, sparse or a DataFrame."""
        rank = check_count_or_auto("n_components", self.n_components)
        check_choice("side", self.side, ["both", "out", "in"])
        self._senders = self._receivers = None
        if is_networkx(graph):
            self._senders = self._receivers = _nodes(graph)
            graph = _adjacency(graph, self._senders)
        elif isinstance(graph, pd.DataFrame):
            is_one_set = self.side == "both" or is_labelled_square(graph)
            self._senders = graph.index
            self._receivers = graph.index if is_one_set else graph.columns
            graph = aligned("the graph's columns", graph.T, self._receivers, "its rows").T
        matrix = _read(graph)
        is_square = matrix.shape[0] == matrix.shape[1]
        if self.side == "both" and not is_square:
            raise ValueError(
                f'A graph of shape {matrix.shape} has two sets of nodes: choose side="out" for '
                'its rows or side="in" for its columns.'
            )
        largest = abs(matrix).max()
        if not largest:
            raise ValueError("The graph has no edges.")
        senders, receivers = (_damping(matrix, axis, self.normalize) for axis in (1, 0))
        damped = scale_rows(matrix * receivers, senders)
        values, right = top_spectrum(damped, rank or _rank_above_noise(damped))
        self._to_out = receivers[:, None] * right / np.sqrt(values)
        self._to_in = senders[:, None] * (damped @ right) / values**1.5
        self.singular_values_, self.n_components_ = values, len(values)
        self.is_directed_ = not is_square or bool(abs(matrix - matrix.T).max() > ROUNDING * largest)
        self.n_features_in_ = matrix.shape[1]
        self._n_features_out = len(values) * (1 + (self.side == "both" and self.is_directed_))
        return self

    def fit_transform(self, graph: Any, y: None = None) -> Any:
        """Return the nodes' coordinates: as a DataFrame by name, if the nodes have names."""
        return self.fit(graph).transform(graph)

    @one_thread()
    def transform(self, graph: Any) -> Any:
        """Embed nodes by their links with the fitted ones; a DataFrame keeps its index.

        For new nodes, `graph` has shape (new, n), or (n, new) with side="in".
        """
        check_is_fitted(self)
        if is_networkx(graph):
            nodes = _nodes(graph) if self._senders is None else self._senders
            return pd.DataFrame(self.transform(_adjacency(graph, nodes)), nodes)
        if not isinstance(graph, pd.DataFrame):
            graph = _read(graph)
        if self.side == "in":
            return indexed_like(graph.T, self._embedded(graph.T, self._senders, self._to_in))
        points = self._embedded(graph, self._receivers, self._to_out)
        if self.side == "both" and self.is_directed_:
            received = graph.T
            if isinstance(graph, pd.DataFrame):
                received = aligned("the graph's columns", received, graph.index, "its rows")
            points = np.hstack([points, self._embedded(received, self._senders, self._to_in)])
        return indexed_like(graph, points)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse, tags.input_tags.pairwise = True, self.side == "both"
        return tags

    def _embedded(self, links: Any, partners: Any, axes: Floats) -> Floats:
        matrix = links
        if isinstance(links, pd.DataFrame):
            if partners is not None:
                links = aligned("the partners", links.T, partners, "the fitted graph").T
            matrix = _read(links)
        if matrix.shape[1] != len(axes):
            raise ValueError(
                f"X has {matrix.shape[1]} features, but AdjacencyEmbedding is expecting "
                f"{len(axes)} features as input: links with the {len(axes)} fitted nodes."
            )
        points: Floats = matrix @ axes
        if not self.normalize:
            return points
        lengths = np.linalg.norm(points, axis=1, keepdims=True)
        # A node that the top vectors miss holds only rounding, which must not become a direction.
        is_placed = lengths > 1e-10 * np.outer(abs(matrix).sum(axis=1), np.abs(axes).max())
        return points / np.where(is_placed, lengths, np.inf)


def _nodes(graph: Any) -> Any:
    return pd.Index(list(graph), tupleize_cols=False)


def _adjacency(graph: Any, nodes: Any) -> Matrix:
    """A networkx graph's edges among `nodes`, each by its "weight" or else one."""
    if set(graph) != set(nodes):
        raise ValueError("A networkx graph must have the fitted nodes; pass new ones as a matrix.")
    return sys.modules["networkx"].to_scipy_sparse_array(graph, list(nodes))


def _read(graph: Any) -> Matrix:
    matrix = check_array(graph, accept_sparse="csr", dtype=np.float64, input_name="graph")
    return sparse.csr_array(matrix) if sparse.issparse(matrix) else matrix


def _damping(matrix: Matrix, axis: int, normalize: bool) -> Floats:
    """One over the root of each degree plus the mean degree: the regularised Laplacian's scales.

    Without them the top vectors of a sparse graph sit on its hubs.
    """
    degrees = abs(matrix).sum(axis=axis)
    return np.asarray((degrees + degrees.mean()) ** -0.5 if normalize else np.ones(len(degrees)))


def _rank_above_noise(matrix: Matrix) -> int:
    # Random edges give a bulk that ends at twice the root of a neighbour's mean degree, and a hub
    # a value near the root of its own. Sums of squares stand for degrees, to allow for weights.
    squares = matrix**2
    degrees = np.append(squares.sum(axis=0), squares.sum(axis=1))
    edge = np.sqrt(4 * (degrees @ degrees) / degrees.sum() + degrees.max())
    rank = FIRST_RANK
    values, _ = top_spectrum(matrix, rank, COUNTING_TOLERANCE)
    while len(values) == rank and values[-1] > edge:
        rank *= 2
        values, _ = top_spectrum(matrix, rank, COUNTING_TOLERANCE)
    return max(2, int(np.count_nonzero(values > edge)), elbows(values, 1)[0])
