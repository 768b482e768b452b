"""FastMap as an estimator: coordinates for objects that have only distances."""

# ruff: noqa: N803, N806 (X is scikit-learn's name for the data)

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from krafty_lib.method.arrays import Seed, generator
from krafty_lib.method.checks import check_count
from krafty_lib.method.embedding.distances import Metric, MetricSpace
from krafty_lib.method.embedding.pivots import along, fastmap, left_over
from krafty_lib.method.frames import column_names, indexed_like, is_labelled_square, with_columns


class FastMap(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Place n objects in k dimensions with at most 3nk distance calls (Faloutsos and Lin, 1995).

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
        The fitted objects' coordinates.
    pivots_ : array of shape (axes filled, 2)
        The positions of the two objects that span each axis.
    n_features_in_, feature_names_in_
        As in scikit-learn, when the objects are the rows of a table.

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

    def fit(self, X: Any, y: None = None) -> Self:
        """Choose the pivots among the objects `X`, and place them all."""
        self._n_features_out = check_count("n_components", self.n_components)
        if self.metric == "precomputed" and is_labelled_square(X):
            X = with_columns("X", X, tuple(X.index))
        self._columns = column_names(X)
        space = MetricSpace.among(self._validated(X, reset=True), self.metric)
        self.embedding_, self.pivots_, self._spans = fastmap(
            space.distances_from, len(space), self.n_components, generator(self.random_state)
        )
        self._references = [tuple(map(space.reference, pair)) for pair in self.pivots_.tolist()]
        return self

    def fit_transform(self, X: Any, y: None = None) -> Any:
        """Return the (n, k) coordinates of the objects; a Series or DataFrame keeps its index."""
        return indexed_like(X, self.fit(X).embedding_.copy())

    def transform(self, X: Any) -> Any:
        """Place new objects by their distances to the pivots: 2k calls each.

        A DataFrame's columns are matched to the fitted ones by name.
        """
        check_is_fitted(self)
        X = with_columns("X", X, self._columns)
        space = MetricSpace.beside(
            self._validated(X, reset=False), self.metric, len(self.embedding_)
        )
        placed = np.zeros((len(space), self.embedding_.shape[1]))
        for axis, references in enumerate(self._references):
            from_a, from_b = (
                left_over(space.distances_to(pivot), placed[:, :axis], self.embedding_[at, :axis])
                for pivot, at in zip(references, self.pivots_[axis], strict=True)
            )
            placed[:, axis] = along(from_a, from_b, self._spans[axis])
        return indexed_like(X, placed)

    def _validated(self, objects: Any, *, reset: bool) -> Any:
        is_text = isinstance(objects, list) and any(isinstance(item, str) for item in objects)
        if callable(self.metric) or is_text:  # `MetricSpace` explains that text needs a function
            return objects
        is_precomputed = self.metric == "precomputed"
        return validate_data(self, objects, reset=reset, ensure_non_negative=is_precomputed)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.pairwise = tags.input_tags.positive_only = self.metric == "precomputed"
        return tags
