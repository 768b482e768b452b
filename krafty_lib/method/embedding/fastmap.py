"""FastMap: coordinates for objects that have only distances.

Faloutsos and Lin (1995), "FastMap: a fast algorithm for indexing, data-mining and visualization
of traditional and multimedia datasets".
"""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from krafty_lib.method.arrays import Floats, Seed, generator
from krafty_lib.method.checks import check_count
from krafty_lib.method.embedding.distances import Metric, Space
from krafty_lib.method.views.reading import indexed_like

# An axis shorter than this share of the first is rounding error: the objects are used up.
SHORTEST_AXIS = 1e-6


class FastMap(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Place n objects in k dimensions with at most 3nk distance calls.

    Parameters
    ----------
    n_components : int
        The number of axes, k. Axes beyond what the distances fill are zero.
    metric : callable, "precomputed" or the name of a SciPy metric
        A callable takes two objects. With "precomputed", `fit` takes an (n, n) matrix and
        `transform` the (new, n) distances to the fitted objects.
    random_state : int, generator or None
        Picks the object from which each search for pivots starts.

    Attributes
    ----------
    embedding_ : array of shape (n, k)
    pivots_ : array of shape (axes filled, 2)
        The positions of the two objects that span each axis.

    Examples
    --------
    >>> line = FastMap(1, metric=lambda a, b: abs(a - b)).fit_transform([0, 3, 10])
    >>> float(abs(line[0, 0] - line[1, 0]))
    3.0
    """

    def __init__(
        self, n_components: int = 2, *, metric: Metric = "euclidean", random_state: Seed = 0
    ) -> None:
        self.n_components = n_components
        self.metric = metric
        self.random_state = random_state

    def fit(self, objects: Any, y: None = None) -> Self:
        """Choose the pivots and place `objects`."""
        check_count("n_components", self.n_components)
        space = Space.among(objects, self.metric)
        rng = generator(self.random_state)
        placed = np.zeros((len(space), self.n_components))

        def left_from(position: int) -> Floats:
            return _left(space.distances_to(space.reference(position)), placed, placed[position])

        pivots: list[tuple[int, int]] = []
        spans: list[float] = []
        for axis in range(self.n_components):
            a = int(left_from(int(rng.integers(len(space)))).argmax())
            from_a = left_from(a)
            b = int(from_a.argmax())
            if from_a[b] <= SHORTEST_AXIS**2 * max(spans, default=0.0):
                break
            placed[:, axis] = _along(from_a, left_from(b), from_a[b])
            pivots.append((a, b))
            spans.append(from_a[b])
        self.embedding_ = placed
        self.pivots_ = np.array(pivots, dtype=np.intp).reshape(-1, 2)
        self._spans = spans
        self._references = [(space.reference(a), space.reference(b)) for a, b in pivots]
        return self

    def fit_transform(self, objects: Any, y: None = None) -> Any:
        """Return the (n, k) coordinates of `objects`; a Series or DataFrame keeps its index."""
        return indexed_like(objects, self.fit(objects).embedding_.copy())

    def transform(self, objects: Any) -> Any:
        """Place new objects by their distances to the pivots: 2k calls each."""
        check_is_fitted(self)
        space = Space.beside(objects, self.metric, len(self.embedding_))
        placed = np.zeros((len(space), self.embedding_.shape[1]))
        for axis, references in enumerate(self._references):
            from_a, from_b = (
                _left(space.distances_to(reference), placed[:, :axis], self.embedding_[at, :axis])
                for reference, at in zip(references, self.pivots_[axis], strict=True)
            )
            placed[:, axis] = _along(from_a, from_b, self._spans[axis])
        return indexed_like(objects, placed)


def _left(distances: Floats, placed: Floats, origin: Floats) -> Floats:
    """What the axes so far leave of each squared distance; none where they overshoot it."""
    left: Floats = np.maximum(distances**2 - ((placed - origin) ** 2).sum(axis=1), 0)
    return left


def _along(from_a: Floats, from_b: Floats, span: float) -> Floats:
    """The cosine law, on squared distances."""
    coordinates: Floats = (from_a + span - from_b) / (2 * np.sqrt(span))
    return coordinates
