"""What `Krafty` and `Mase` share: all but the joint step."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import TYPE_CHECKING, Any, Literal, Self, TypeAlias

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import (
    BaseEstimator,
    ClassNamePrefixFeaturesOutMixin,
    ClusterMixin,
    TransformerMixin,
)
from sklearn.utils import check_array
from sklearn.utils.metadata_routing import UNUSED
from sklearn.utils.validation import check_is_fitted, validate_data

from krafty_lib.method.arrays import Floats, Ints, Matrix, Seed, generator, one_thread
from krafty_lib.method.checks import check_choice, check_count, check_count_or_auto
from krafty_lib.method.frames import column_names, with_columns
from krafty_lib.method.neighbours.coordinates import silhouette
from krafty_lib.method.paper.factors import POWERS
from krafty_lib.method.results import Settings, Solution
from krafty_lib.method.views.column_groups import ColumnGroups, cut_table
from krafty_lib.method.views.preparation import match_views, prepare_view
from krafty_lib.method.views.reading import View, read_views, read_weights, view_name
from krafty_lib.method.views.view_set import ViewSet

if TYPE_CHECKING:
    from matplotlib.axes import Axes

Count: TypeAlias = int | Literal["auto"]
Counts: TypeAlias = Count | Sequence[Count] | Mapping[str, Count]


@dataclass(repr=False, eq=False)
class JointClusterer(
    ClassNamePrefixFeaturesOutMixin,  # type: ignore[misc]
    TransformerMixin,  # type: ignore[misc]
    ClusterMixin,  # type: ignore[misc]
    BaseEstimator,  # type: ignore[misc]
    ABC,
):
    """The parameters, which `Krafty` describes, are stored untouched and checked in `fit`."""

    n_clusters: Count = "auto"
    _: KW_ONLY
    view_clusters: Counts = "auto"
    input: Literal["labels", "vectors", "scaled"] = "labels"
    view_dims: Counts = "auto"
    elbow: int = 2
    prepare: bool | Sequence[bool] | Mapping[str, bool] = True
    view_clusterer: Any = None
    view_weights: Sequence[float] | Mapping[str, float] | None = None
    view_columns: ColumnGroups | None = None
    n_init: int = 10
    random_state: Seed = 0

    # scikit-learn would take any argument that isn't named X for metadata to be routed.
    __metadata_request__fit = __metadata_request__predict = {"views": UNUSED}  # noqa: RUF012
    __metadata_request__predict_proba = __metadata_request__score = __metadata_request__fit
    __metadata_request__transform = __metadata_request__fit

    @one_thread()
    def fit(self, views: Any, y: Any = None, sample_weight: ArrayLike | None = None) -> Self:
        """Cluster the rows of two or more views, or of one table that `view_columns` cuts.

        Parameters
        ----------
        views : list or dict
            A 2-D view (array, sparse matrix, pandas or polars DataFrame) holds features; columns
            of text or of dtype "category" are categorical. A 1-D view holds labels of any hashable
            type, but floats with over 20 values are one feature, unless they count up from 0 or 1.

            NaN and None are missing. A missing cell is filled from similar rows, and a row that a
            view lacks is placed by the others. In a sparse matrix, a NaN marks its whole row.

            pandas views are aligned by index, and each may hold only some of the rows. Other views
            must be in the order of `index_` already.
        y : ignored
        sample_weight : array or Series of shape (n,)
            Relative weights. A row of weight zero is labelled but shapes nothing. To cluster a
            contingency table, pass one row per cell with the counts as weights.

        Raises
        ------
        ValueError
            For an infinity, unequal lengths, a single view, or a K above what the views can tell
            apart. The message names the view and the cause.
        """
        settings = self._settings()
        read, self.index_ = self._read(views, is_new=False)
        weights = read_weights(sample_weight, len(read[0]), self.index_)
        self._names = [view.name for view in read]
        prepared = self._prepare(read, weights)
        self.algorithm_, solution = self._solve(prepared, settings)
        clustered, self._assign = solution.clustered, solution.assign
        self.labels_ = solution.labels
        self.n_clusters_ = len(solution.assign)
        self.confidence_ = solution.confidence
        self.singular_values_ = solution.scree
        self.embedding_ = solution.embedding
        self.cells_ = clustered.main_cells(solution.labels)
        self.view_labels_ = prepared.as_given(clustered.labels)
        self.view_clusters_ = prepared.as_given(clustered.counts)
        self.view_categories_ = prepared.as_given(
            [view.categories.values if view.categories else None for view in prepared.views]
        )
        self._order, self._spaces = prepared.order, prepared.spaces
        self._n_features_out = (
            self.n_clusters_ if solution.embedding is None else solution.embedding.shape[1]
        )
        return self

    def fit_predict(
        self, views: Any, y: Any = None, sample_weight: ArrayLike | None = None
    ) -> Ints:
        """Fit, and return `labels_`."""
        return self.fit(views, sample_weight=sample_weight).labels_

    def fit_transform(
        self, views: Any, y: Any = None, sample_weight: ArrayLike | None = None
    ) -> Any:
        """Fit, and return what `transform` gives these rows."""
        return self.fit(views, sample_weight=sample_weight).transform(views)

    @one_thread()
    def predict(self, views: Any) -> Ints:
        """Return the clusters of new rows, given in the same views.

        Views and columns that have names are matched by name. An unseen label leaves the choice to
        the other views. After Ward on vectors a row goes to the nearest centre, which can differ
        from `labels_` near a border.
        """
        rows = self._rows(views)
        return self._assign(rows)[0]

    @one_thread()
    def predict_confidence(self, views: Any) -> Floats:
        """Return the probability of the cluster that `predict` gives each new row."""
        rows = self._rows(views)
        return self._assign(rows)[1]

    @one_thread()
    def predict_proba(self, views: Any) -> Floats:
        """Return the (rows, K) probabilities of the clusters."""
        rows = self._rows(views)
        return self._assign.probabilities(rows)

    @one_thread()
    def transform(self, views: Any) -> Any:
        """Return the rows' coordinates in the joint matrix's top K singular vectors.

        For the product of Z those are the clusters' indicators, so this is `predict_proba`.
        """
        rows = self._rows(views)
        return self._assign.embed(rows)

    @one_thread()
    def score(self, views: Any, y: Any = None) -> float:
        """Return the mean silhouette of the predicted clusters, from -1 to 1; `y` is ignored.

        It is measured on the prepared views at equal weight, and on at most 3,000 rows, so it
        compares across `n_clusters`. It favours few, round clusters.
        """
        rows = self._rows(views)
        return silhouette(self._spaces, rows, self._assign(rows)[0])

    def plot_scree(self, ax: "Axes | None" = None) -> "Axes":
        """Draw the singular values and the cut after K, on `ax` or a new figure."""
        check_is_fitted(self)
        from krafty_lib.method.plots import plot_scree  # nothing else needs matplotlib

        return plot_scree(self.singular_values_, self.n_clusters_, ax)

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "labels_")

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        accepts = tags.input_tags
        accepts.sparse = accepts.allow_nan = accepts.string = True
        return tags

    def _read(self, views: Any, *, is_new: bool) -> tuple[list[View], Any]:
        if self.view_columns is None:
            return read_views(views)
        names = column_names(views)
        if names is None:
            views = check_array(views, accept_sparse="csr", dtype=None, ensure_all_finite=False)
        if not is_new:
            self._columns = names
        else:
            views = with_columns("the table", views, self._columns)
        validate_data(self, views, reset=not is_new, skip_check_array=True)
        return read_views(cut_table(views, self.view_columns))

    def _rows(self, views: Any) -> list[Matrix]:
        check_is_fitted(self)
        read = match_views(self._read(views, is_new=True)[0], self._names)
        return [self._preparers[v](read[v]) for v in self._order]

    def _prepare(self, views: list[View], weights: Floats) -> ViewSet:
        given = self._each("view_weights", None)
        view_weights = np.array([1 if weight is None else weight for weight in given], float)
        if not (np.isfinite(view_weights).all() and view_weights.min() >= 0 and view_weights.any()):
            raise ValueError(
                f"view_weights must be zero or more, and not all zero: {self.view_weights!r}."
            )
        counts = self._counts("view_clusters")
        options = self._each("prepare", True), self._each("view_clusterer", None), view_weights
        pairs = [
            prepare_view(view, weights, prepare, clusterer, is_ignored=not weight)
            for view, prepare, clusterer, weight in zip(views, *options, strict=True)
        ]
        self._preparers, prepared = zip(*pairs, strict=True)
        return ViewSet.of(prepared, counts, view_weights, weights)

    def _each(self, parameter: str, default: Any) -> list[Any]:
        """A parameter's value for each view."""
        given = getattr(self, parameter)
        if isinstance(given, Mapping):
            by_name = {view_name(key): value for key, value in given.items()}
            if unknown := sorted(by_name.keys() - set(self._names)):
                raise ValueError(f"{parameter} names {unknown[0]}, but there is no such view.")
            return [by_name.get(name, default) for name in self._names]
        n_views = len(self._names)
        if not isinstance(given, list | tuple) and getattr(given, "ndim", 0) != 1:
            return [given] * n_views
        if len(given) != n_views:
            raise ValueError(
                f"{parameter} has {len(given)} entries, but there are {n_views} views."
            )
        return list(given)

    def _counts(self, parameter: str) -> list[int | None]:
        return [check_count_or_auto(parameter, count) for count in self._each(parameter, "auto")]

    def _settings(self) -> Settings:
        check_choice("input", self.input, list(POWERS))
        check_count("elbow", self.elbow)
        return Settings(
            n_clusters=check_count_or_auto("n_clusters", self.n_clusters),
            n_init=check_count("n_init", self.n_init),
            seed=int(generator(self.random_state).integers(2**63)),
        )

    @abstractmethod
    def _solve(self, views: ViewSet, settings: Settings) -> tuple[str, Solution]:
        """Run an algorithm, and return its name too."""
