"""KRAFTY, and MASE as its baseline.

Gao, Lubberts and Pensky, "KRAFTY: Khatri-Rao Framework for Joint Cluster Recovery",
arXiv 2603.04608.
"""

from abc import ABC, abstractmethod
from functools import partial
from typing import TYPE_CHECKING, Any, Literal, Self, TypeAlias

from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClusterMixin
from sklearn.utils.validation import check_is_fitted

from krafty_lib.method.arrays import Floats, Ints, Seed, generator, one_thread
from krafty_lib.method.checks import check_choice, check_count, check_count_or_auto
from krafty_lib.method.joint.assignment import Merge
from krafty_lib.method.joint.factors import POWERS, fit_factors
from krafty_lib.method.joint.solutions import (
    KRule,
    Settings,
    Solution,
    solve_by_cells,
    solve_by_vectors,
)
from krafty_lib.method.joint.spectral import JointMatrix
from krafty_lib.method.views.clustered_views import ClusteredViews, Count, Counts, per_view
from krafty_lib.method.views.reading import ViewsLike, read_views, read_weights
from krafty_lib.method.views.view_models import Categories, cluster_view

if TYPE_CHECKING:
    from matplotlib.axes import Axes

Input: TypeAlias = Literal["labels", "vectors", "scaled"]
VECTOR_STEPS = ("kmeans", "agglomerative")


class _JointClusterer(ClusterMixin, BaseEstimator, ABC):  # type: ignore[misc]
    """What the two estimators share: all but the joint step."""

    def fit(self, views: ViewsLike, y: None = None, sample_weight: ArrayLike | None = None) -> Self:
        """Cluster the rows of two or more views.

        A 2-D view (array, sparse matrix, DataFrame) holds features, and a 1-D view labels of any
        type. Weights are relative; a row of weight zero is labelled but shapes nothing.
        """
        settings = self._settings()
        read, index = read_views(views)
        weights = read_weights(sample_weight, len(read[0]), index)
        counts = per_view("view_clusters", self.view_clusters, len(read))
        dims = per_view("view_dims", self.view_dims, len(read))
        with one_thread():
            clusterer = partial(cluster_view, n_init=settings.n_init, seed=settings.seed)
            clustered = ClusteredViews.fit(read, weights, counts, clusterer)
            clustered = clustered.with_room_for(settings.n_clusters)
            solution = self._solve(clustered, dims, settings)
        layout = clustered.layout
        self.labels_ = solution.labels
        self.n_clusters_ = int(solution.labels.max()) + 1
        self.confidence_ = solution.confidence
        self.singular_values_ = solution.scree
        self.embedding_ = solution.embedding
        self.index_ = index
        self.view_labels_ = layout.as_given(clustered.labels)
        self.view_clusters_ = layout.as_given([len(model) for model in layout.models])
        self.view_categories_ = layout.as_given(
            [model.values if isinstance(model, Categories) else None for model in layout.models]
        )
        self.cells_ = layout.cells_as_given(clustered.main_cells(solution.labels))
        self._layout, self._assign = layout, solution.assign
        return self

    def predict(self, views: ViewsLike) -> Ints:
        """Return the clusters of new rows, given in the same views."""
        return self._assigned(views)[0]

    def predict_confidence(self, views: ViewsLike) -> Floats:
        """Return the probability of the cluster that `predict` gives each new row."""
        return self._assigned(views)[1]

    def plot_scree(self, ax: "Axes | None" = None) -> "Axes":
        """Draw the singular values and the cut after K, on `ax` or a new figure."""
        from krafty_lib.method.joint.plots import plot_scree  # matplotlib is slow to import

        check_is_fitted(self)
        return plot_scree(self.singular_values_, self.n_clusters_, ax)

    def _assigned(self, views: ViewsLike) -> tuple[Ints, Floats]:
        check_is_fitted(self)
        with one_thread():
            return self._assign(self._layout.rows_of(read_views(views)[0]))

    def _settings(self) -> Settings:
        check_choice("input", self.input, list(POWERS))
        check_count("elbow", self.elbow)
        k_rule, final_step = self._joint_steps()
        return Settings(
            n_clusters=check_count_or_auto("n_clusters", self.n_clusters),
            k_rule=k_rule,
            final_step=final_step,
            n_init=check_count("n_init", self.n_init),
            seed=int(generator(self.random_state).integers(2**63)),
        )

    @abstractmethod
    def _joint_steps(self) -> tuple[KRule | int | None, str | Merge]: ...

    @abstractmethod
    def _solve(self, views: ClusteredViews, dims: list[Any], settings: Settings) -> Solution: ...


class Krafty(_JointClusterer):
    """Joint clusters of several views, through the Khatri-Rao product of the views' own.

    Each view may lump joint clusters together, so K can be as large as the product of the views'
    cluster counts. Results don't depend on the order of rows or views, or on the thread count.

    Parameters
    ----------
    n_clusters : int or "auto"
        The number of joint clusters, K.
    view_clusters : int, "auto", or a list with one of these per view
        The number of clusters in each view of features. Labels bring their own.
    input : "labels", "vectors" or "scaled"
        What is multiplied: the paper's Z (one-hot labels), U (left singular vectors) or
        X (U times the roots of the singular values).
    view_dims : int, "auto", or a list with one of these per view
        The columns of U or X for a view of features; by default, one per view cluster.
    k_rule : "noise-floor", "zhu-ghodsi" or callable
        Where the scree is cut: where it sinks to what mislabelling explains, or at an elbow.
        A function gets the non-zero singular values, and returns K.
    elbow : int
        Which elbow "zhu-ghodsi" takes; the last one, if there are fewer.
    final_step : "auto", "likelihood", "kmeans", "agglomerative" or callable
        "auto" is "likelihood" for Z, and "kmeans" for U and X. For Z, a function
        `merge(cells, k)` may give the cluster of each occupied cell, from the (cells, views)
        array of their view labels, heaviest first.
    n_init : int
        Starts of each k-means whose cluster count is known.
    random_state : int, generator or None

    Attributes
    ----------
    labels_, confidence_ : arrays of shape (n,)
        Each row's cluster, and its probability under the fitted model.
    n_clusters_ : int
    singular_values_ : array of shape (min(n, columns of the product),)
        The scree.
    view_labels_ : list of arrays of shape (n,)
        Each view's own clusters. For a view of labels, positions in `view_categories_`.
    view_clusters_ : list of int
    view_categories_ : list of arrays
        The sorted labels of each 1-D view; None for a view of features.
    cells_ : array of shape (K, views)
        The commonest combination of view labels in each cluster.
    embedding_ : array of shape (n, at most K), or None for Z
        The top left singular vectors of the product.
    index_ : pandas.Index or None
        The order of the rows, if any view had an index.

    Examples
    --------
    >>> Krafty().fit([list("aaaaabb"), list("xxxyyyy")]).n_clusters_
    3
    """

    def __init__(
        self,
        n_clusters: Count = "auto",
        *,
        view_clusters: Counts = "auto",
        input: Input = "labels",
        view_dims: Counts = "auto",
        k_rule: Literal["noise-floor", "zhu-ghodsi"] | KRule = "noise-floor",
        elbow: int = 2,
        final_step: Literal["auto", "likelihood", "kmeans", "agglomerative"] | Merge = "auto",
        n_init: int = 10,
        random_state: Seed = 0,
    ) -> None:
        self.n_clusters = n_clusters
        self.view_clusters = view_clusters
        self.input = input
        self.view_dims = view_dims
        self.k_rule = k_rule
        self.elbow = elbow
        self.final_step = final_step
        self.n_init = n_init
        self.random_state = random_state

    def _joint_steps(self) -> tuple[KRule | int | None, str | Merge]:
        steps = ("likelihood", *VECTOR_STEPS) if self.input == "labels" else VECTOR_STEPS
        if self.input != "labels" or not callable(self.final_step):
            check_choice(
                f"With input={self.input!r}, final_step", self.final_step, ["auto", *steps]
            )
        step = steps[0] if self.final_step == "auto" else self.final_step
        if callable(self.k_rule):
            return self.k_rule, step
        check_choice("k_rule", self.k_rule, ["noise-floor", "zhu-ghodsi"])
        return self.elbow if self.k_rule == "zhu-ghodsi" else None, step

    def _solve(self, views: ClusteredViews, dims: list[Any], settings: Settings) -> Solution:
        if self.input == "labels":
            return solve_by_cells(views, settings)
        matrix = JointMatrix(fit_factors(views, self.input, dims), is_product=True)
        return solve_by_vectors(views, matrix, settings)


class Mase(_JointClusterer):
    """Multiple adjacency spectral embedding: the views' matrices side by side.

    Its rank can't pass the sum of the views' cluster counts, so it can't find a larger K.
    Parameters and attributes are those of `Krafty`, with K at a Zhu-Ghodsi elbow.

    Examples
    --------
    >>> Mase(2).fit_predict([list("aaabb"), list("xxxyy")]).tolist()
    [0, 0, 0, 1, 1]
    """

    def __init__(
        self,
        n_clusters: Count = "auto",
        *,
        view_clusters: Counts = "auto",
        input: Input = "labels",
        view_dims: Counts = "auto",
        elbow: int = 2,
        final_step: Literal["auto", "kmeans", "agglomerative"] = "auto",
        n_init: int = 10,
        random_state: Seed = 0,
    ) -> None:
        self.n_clusters = n_clusters
        self.view_clusters = view_clusters
        self.input = input
        self.view_dims = view_dims
        self.elbow = elbow
        self.final_step = final_step
        self.n_init = n_init
        self.random_state = random_state

    def _joint_steps(self) -> tuple[KRule | int | None, str | Merge]:
        check_choice("final_step", self.final_step, ["auto", *VECTOR_STEPS])
        return self.elbow, self.final_step

    def _solve(self, views: ClusteredViews, dims: list[Any], settings: Settings) -> Solution:
        matrix = JointMatrix(fit_factors(views, self.input, dims), is_product=False)
        return solve_by_vectors(views, matrix, settings)
