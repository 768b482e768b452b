"""KRAFTY, and MASE as its baseline.

Gao, Lubberts and Pensky, "KRAFTY: Khatri-Rao Framework for Joint Cluster Recovery",
arXiv 2603.04608.
"""

from dataclasses import dataclass
from typing import Any, Literal

from krafty_lib.method.base import JointClusterer
from krafty_lib.method.checks import check_choice
from krafty_lib.method.joint.assignment import Merge
from krafty_lib.method.joint.factors import fit_factors
from krafty_lib.method.joint.solutions import (
    KRule,
    Settings,
    Solution,
    solve_by_cells,
    solve_by_vectors,
)
from krafty_lib.method.joint.spectral import JointMatrix
from krafty_lib.method.roads import recount_by_neighbours, solve
from krafty_lib.method.views.clustered_views import ClusteredViews

VECTOR_STEPS = ("kmeans", "agglomerative")


@dataclass(repr=False, eq=False, kw_only=True)
class Krafty(JointClusterer):
    """Joint clusters of several views, through the Khatri-Rao product of the views' own.

    Each view may lump joint clusters together, so K can be as large as the product of the views'
    cluster counts. Results don't depend on the order of rows or views, or on the thread count.
    A setting with one value per view is a list, or a dict by the views' names. `fit` says what a
    view may be.

    Parameters
    ----------
    n_clusters : int or "auto"
        The number of joint clusters, K. Give it when you know it.
    view_clusters : int, "auto", or one per view
        The number of clusters in each view of features. Labels bring their own.
    input : "labels", "vectors" or "scaled"
        What is multiplied: the paper's Z (one-hot labels), U (left singular vectors) or
        X (U times the roots of the singular values).
    view_dims : int, "auto", or one per view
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
    prepare : bool, or one per view
        Give word counts TF-IDF, skewed counts logarithms, and features in uneven units a common
        scale. False keeps the values as given.
    view_clusterer : estimator or None, or one per view
        Your own clusterer for a view of features. It gets the view unprepared, and its labels take
        the view's place; -1 counts as missing. Without `predict`, a new row follows its nearest.
    view_weights : one number per view
        How much each view counts. Zero leaves it out. With U or X they must be equal or zero.
    view_columns : list or dict of groups of columns
        Take one table and cut these views from it, as `Pipeline` and `GridSearchCV` need. A group
        is a list or slice of names or positions; a column on its own is a 1-D view.
    n_init : int
        Starts of each k-means whose cluster count is known.
    random_state : int, generator or None
        Seeds those starts.

    Attributes
    ----------
    labels_, confidence_ : arrays of shape (n,)
        Each row's cluster, numbered from 0 roughly from the heaviest, and its probability given K.
    n_clusters_ : int
        K, as given or as found.
    singular_values_ : array of shape (min(n, columns of the product),)
        The scree. After `road_` "neighbours", only its first 2K + 2 values.
    road_ : "cells", "neighbours" or "vectors"
        What was cut into clusters. "neighbours" means that the views agreed about more than their
        own clusters, as most real ones do. "vectors" is for U, X and `Mase`.
    view_labels_ : list of arrays of shape (n,)
        Each view's own clusters. For a view of labels, positions in `view_categories_`.
        -1 marks a row that the view lacks, or a label seen only at weight zero.
    view_clusters_ : list of int
        How many each view has.
    view_categories_ : list of arrays
        The sorted labels of each 1-D view; None for a view of features.
    cells_ : array of shape (K, views)
        The commonest combination of view labels in each cluster.
    embedding_ : array of shape (n, at most K), or None for Z
        The top left singular vectors of the product.
    index_ : pandas.Index or None
        The order of the rows, if any view had an index: the first pandas view's, then any others.

    Examples
    --------
    >>> Krafty().fit([list("aaaaabb"), list("xxxyyyy")]).n_clusters_
    3
    """

    k_rule: Literal["noise-floor", "zhu-ghodsi"] | KRule = "noise-floor"
    final_step: Literal["auto", "likelihood", "kmeans", "agglomerative"] | Merge = "auto"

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
        if settings.final_step == "likelihood" and (settings.n_clusters or not settings.k_rule):
            return solve(views, settings)
        if self.input != "labels" and views.view_weights.min() < 1:
            raise ValueError(
                f"With input={self.input!r}, view_weights can only be equal or zero: "
                "scaling one factor scales the whole product."
            )
        views, settings = recount_by_neighbours(views, settings)
        if self.input == "labels":
            return solve_by_cells(views, settings)
        views = views.with_room_for(settings.n_clusters)
        matrix = JointMatrix(fit_factors(views, self.input, dims), is_product=True)
        return solve_by_vectors(views, matrix, settings)


@dataclass(repr=False, eq=False, kw_only=True)
class Mase(JointClusterer):
    """Multiple adjacency spectral embedding: the views' matrices side by side.

    This is the paper's baseline. Its rank can't pass the sum of the views' cluster counts, so it
    can't find a larger K. Parameters, attributes and methods are those of `Krafty`, except that
    there is no `k_rule` (K is at a Zhu-Ghodsi elbow), `final_step` is "kmeans" (the default) or
    "agglomerative", `view_weights` may be unequal with any `input`, and `embedding_` is never None.

    Examples
    --------
    >>> Mase(2).fit_predict([list("aaabb"), list("xxxyy")]).tolist()
    [0, 0, 0, 1, 1]
    """

    final_step: Literal["auto", "kmeans", "agglomerative"] = "auto"

    def _joint_steps(self) -> tuple[KRule | int | None, str | Merge]:
        check_choice("final_step", self.final_step, ["auto", *VECTOR_STEPS])
        return self.elbow, self.final_step

    def _solve(self, views: ClusteredViews, dims: list[Any], settings: Settings) -> Solution:
        views = recount_by_neighbours(views, settings)[0].with_room_for(settings.n_clusters)
        matrix = JointMatrix(fit_factors(views, self.input, dims), is_product=False)
        return solve_by_vectors(views, matrix, settings)
