"""From a view as given to the numbers that are clustered: label codes, or prepared features.

A row that a view lacks has the code -1, or is NaN.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self, TypeAlias

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.base import clone
from sklearn.neighbors import KNeighborsClassifier

from krafty_lib.method.arrays import Floats, Ints, Matrix
from krafty_lib.method.frames import column_order
from krafty_lib.method.svd import dense, dense_if_small
from krafty_lib.method.views.categories import Categories
from krafty_lib.method.views.counts import Logarithm, TfIdf, count_transform
from krafty_lib.method.views.fingerprints import DistinctRows, Hashes, row_hashes
from krafty_lib.method.views.gaps import Donors, absent_rows
from krafty_lib.method.views.reading import View

# What a view holds is judged on this many rows, which also fill its gaps.
SAMPLE_ROWS = 1000
# Floats that take more values than this are measurements, unless they count up from 0 or 1.
MOST_FLOAT_LABELS = 20
# A categorical column gets indicators for this many of its commonest values.
MOST_CATEGORIES = 100
# Features with up to this many distinct rows, each much repeated, are as good as labels.
MOST_EXACT_ROWS = 80


@dataclass(frozen=True)
class PreparedView:
    """A view that is ready to be clustered. `hashes` are of its rows as given."""

    name: str
    values: Matrix
    hashes: Hashes
    weights: Floats  # zero for the rows that the view lacks
    categories: Categories | None = None  # of a view of labels
    is_text: bool = False
    may_rescale: bool = False

    @cached_property
    def distinct(self) -> DistinctRows:
        return DistinctRows.among(self.hashes, self.weights)

    @cached_property
    def is_free_of_noise(self) -> bool:
        """Whether the distinct rows of a view of features are few and much repeated, or one-hot."""
        if len(self.distinct) <= min(MOST_EXACT_ROWS, np.sqrt(2 * np.count_nonzero(self.weights))):
            return True
        rows = self.values[self.distinct.rows[:SAMPLE_ROWS]]
        return bool((rows != 0).sum() == rows.shape[0] and ((rows == 1).sum(axis=1) == 1).all())

    def sample(self, size: int) -> tuple[Matrix, Floats]:
        """Up to `size` distinct rows of a view of features, and weights that stand for all."""
        chosen, weights = self.distinct.sample(size)
        return self.values[chosen] if self.is_text else dense_if_small(self.values[chosen]), weights


@dataclass(frozen=True)
class Labels:
    """Prepares a view of labels."""

    categories: Categories

    def __call__(self, view: View) -> Ints:
        if not view.is_labels:
            raise ValueError(f"{view.name} was fitted as labels (1-D), and must be given that way.")
        return self.categories.codes(view.values)


@dataclass(frozen=True)
class Features:
    """Prepares a view of features: categories to indicators, gaps filled, counts transformed."""

    columns: tuple[Any, ...] | None
    width: int
    was_1d: bool
    categorical: dict[int, Categories]
    donors: Donors | None = None
    transform: Logarithm | TfIdf | None = None

    @classmethod
    def of(cls, view: View, weights: Floats) -> Self:
        """Learn the view's columns, and the values of its categorical ones."""
        categorical = {}
        if isinstance(view.values, pd.DataFrame):
            for c, column in enumerate(view.values.to_numpy(object)[weights > 0].T):
                if view.values.dtypes.iloc[c].kind == "O":
                    seen = Categories.among(column)
                    sizes = np.bincount(seen.codes(column) + 1)[1:]
                    commonest = np.argsort(-sizes, kind="stable")[:MOST_CATEGORIES]
                    categorical[c] = Categories(seen.values[commonest])
        width = 1 if view.is_labels else view.values.shape[1]
        return cls(view.columns, width, view.is_labels, categorical)

    def __call__(self, view: View) -> Matrix:
        return self.finished(self.numbers(view))

    def numbers(self, view: View) -> Matrix:
        """Check a view against the fitted one, and turn its categories into indicators."""
        if view.is_labels and not self.was_1d:
            raise ValueError(
                f"{view.name} was fitted as features (2-D), and must be given that way."
            )
        values = view.values[:, None] if view.is_labels else view.values
        if values.shape[1] != self.width:
            raise ValueError(
                f"{view.name} has {values.shape[1]} features, but was fitted with {self.width}."
            )
        order = column_order(view.name, view.columns, self.columns)
        if not self.categorical and not view.is_labels and not isinstance(values, pd.DataFrame):
            return values[:, order] if isinstance(order, list) else values
        columns = enumerate(np.asarray(values, dtype=object)[:, order].T)
        try:
            return np.column_stack([self._indicators(c, column) for c, column in columns])
        except ValueError as error:
            raise ValueError(f"{view.name} has text where it was fitted with numbers.") from error

    def finished(self, numbers: Matrix) -> Matrix:
        if self.donors and not sparse.issparse(numbers):
            numbers = self.donors.filled(numbers)
        return self.transform(numbers) if self.transform else numbers

    def _indicators(self, position: int, column: Any) -> Floats:
        is_missing = pd.isna(column)
        if position not in self.categorical:
            return np.where(is_missing, np.nan, column).astype(float)
        categories = self.categorical[position]
        indicators = categories.codes(column)[:, None] == np.arange(max(1, len(categories)))
        return np.where(is_missing[:, None], np.nan, indicators)


@dataclass(frozen=True)
class OwnClusters:
    """The labels that a user's clusterer gives a view. Its noise, -1, counts as missing."""

    features: Features
    predictor: Any
    categories: Categories

    def __call__(self, view: View) -> Ints:
        numbers = self.features(view)
        present = np.flatnonzero(~absent_rows(numbers))
        codes = np.full(len(view), -1)
        if len(present):
            given = _as_given(numbers[present], self.features)
            codes[present] = self.categories.codes(np.asarray(self.predictor.predict(given)))
        return codes


def _ignored(view: View) -> Ints:
    return np.zeros(len(view), dtype=np.intp)


Preparer: TypeAlias = Callable[[View], Matrix]


def prepare_view(
    view: View, weights: Floats, prepare: object, clusterer: Any, *, is_ignored: bool
) -> tuple[Preparer, PreparedView]:
    """Return how to prepare this view and any like it, and the result for this one."""
    if not isinstance(prepare, bool | np.bool_):
        raise ValueError(f"prepare must be True or False, not {prepare!r}.")
    if clusterer is not None and not hasattr(clusterer, "fit_predict"):
        raise ValueError(f"view_clusterer must have fit_predict, which {clusterer!r} lacks.")
    if is_ignored:
        return _ignored, _coded(view, _ignored(view), Categories(np.zeros(1, int)), weights)
    if view.is_labels and not _is_measurement(view.values[weights > 0]):
        labels = Labels(Categories.among(view.values[weights > 0]))
        return labels, _coded(view, labels(view), labels.categories, weights)

    features = Features.of(view, weights)
    numbers = features.numbers(view)
    hashes, weights = row_hashes(numbers), _where_present(view, numbers, weights)
    sample = dense_if_small(numbers[DistinctRows.first(hashes, weights, SAMPLE_ROWS)])
    transform = count_transform(sample) if prepare and clusterer is None else None
    donors = None if sparse.issparse(numbers) else Donors(dense(sample))
    if isinstance(transform, TfIdf):
        donors, transform = None, transform.fitted(numbers, weights)
    features = replace(features, donors=donors, transform=transform)
    numbers = features.finished(numbers)
    if clusterer is not None:
        return _clustered(view, features, numbers, weights, clone(clusterer, safe=False))
    is_text = isinstance(transform, TfIdf)
    return features, PreparedView(view.name, numbers, hashes, weights, None, is_text, bool(prepare))


def match_views(views: Sequence[View], names: Sequence[str]) -> Sequence[View]:
    """Put new views in the order of the fitted ones: by name, if both have names."""
    by_name = {view.name: view for view in views}
    if len(views) != len(names):
        raise ValueError(f"Fitted on {len(names)} views, but got {len(views)}.")
    if by_name.keys() == set(names):
        return [by_name[name] for name in names]
    if "view 0" not in (*by_name, *names):
        raise ValueError(f"Fitted on {', '.join(names)}, but got {', '.join(by_name)}.")
    return views


def _clustered(
    view: View, features: Features, numbers: Matrix, weights: Floats, clusterer: Any
) -> tuple[Preparer, PreparedView]:
    fitted = np.flatnonzero(weights)
    given = _as_given(numbers[fitted], features)
    labels = np.asarray(clusterer.fit_predict(given))
    if not hasattr(clusterer, "predict"):
        clusterer = KNeighborsClassifier(1).fit(given, labels)
    own = OwnClusters(features, clusterer, Categories.among(labels[labels != -1]))
    codes = own(view) if len(fitted) < len(view) else np.empty(len(view), dtype=np.intp)
    codes[fitted] = own.categories.codes(labels)
    return own, _coded(view, codes, own.categories, weights)


def _as_given(numbers: Matrix, features: Features) -> Any:
    is_named = features.columns and not features.categorical and not sparse.issparse(numbers)
    return pd.DataFrame(numbers, columns=list(features.columns or ())) if is_named else numbers


def _coded(view: View, codes: Ints, categories: Categories, weights: Floats) -> PreparedView:
    weights = _where_present(view, codes, weights)
    return PreparedView(view.name, codes, row_hashes(codes), weights, categories)


def _where_present(view: View, values: Matrix, weights: Floats) -> Floats:
    absent = absent_rows(values)
    weights = np.where(absent, 0, weights) if absent.any() else weights
    if not weights.any():
        raise ValueError(f"{view.name} has no value or cluster for any row that has weight.")
    return weights


def _is_measurement(values: Any) -> bool:
    if values.dtype.kind != "f":
        return False
    distinct = Categories.among(values).values
    if len(distinct) <= MOST_FLOAT_LABELS:
        return False
    are_codes = not (distinct % 1).any() and abs(distinct[0]) <= 1
    return not (are_codes and distinct[-1] < 2 * len(distinct))
