"""KRAFTY, and MASE as its baseline.

Gao, Lubberts and Pensky, "KRAFTY: Khatri-Rao Framework for Joint Cluster Recovery",
arXiv 2603.04608.
"""

from dataclasses import dataclass
from typing import Literal

from krafty_lib.method.algorithms import ALGORITHMS, fit_auto, fit_mixture
from krafty_lib.method.base import JointClusterer
from krafty_lib.method.checks import check_choice
from krafty_lib.method.neighbours.fit import fit_neighbours
from krafty_lib.method.paper.fit import KRule, Merge, Variant, fit_paper
from krafty_lib.method.results import Settings, Solution
from krafty_lib.method.views.view_set import ViewSet

VECTOR_STEPS = ("auto", "kmeans", "agglomerative")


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
    algorithm : "auto", "paper", "mixture" or "neighbours"
        "paper" is KRAFTY as published. "mixture" fits its model by likelihood. "neighbours" cuts
        a graph of nearest rows, and assumes no model. "auto" takes "mixture" if its clusters
        leave only round, normal, independent noise, and otherwise "neighbours"; but an `input`,
        `k_rule` or `final_step` that only the paper has asks for "paper".
    view_clusters : int, "auto", or one per view
        The number of clusters in each view of features. Labels bring their own. The paper takes
        these as given; without them, it counts at the first elbow of the view's singular values.
    input : "labels", "vectors" or "scaled"
        What is multiplied: the paper's Z (one-hot labels), U (left singular vectors) or
        X (U times the roots of the singular values). U and X need views that aren't centred.
    view_dims : int, "auto", or one per view
        The columns of U or X for a view of features; by default, one per view cluster.
    k_rule : "auto", "noise-floor", "zhu-ghodsi" or callable
        Where the scree is cut: where it sinks to what mislabelling explains, as in "mixture", or
        at an elbow, as in "paper". A function gets the non-zero singular values, and returns K.
    elbow : int
        Which elbow "zhu-ghodsi" takes; the last one, if there are fewer.
    final_step : "auto", "likelihood", "kmeans", "agglomerative" or callable
        "auto" is "likelihood" in "mixture", and "kmeans" in "paper". For Z, a function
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
        The starts of each k-means.
    random_state : int, generator or None
        Seeds those starts.

    Attributes
    ----------
    labels_, confidence_ : arrays of shape (n,)
        Each row's cluster, numbered from 0 roughly from the heaviest, and its probability given K.
    n_clusters_ : int
        K, as given or as found.
    singular_values_ : array of shape (min(n, columns of the product),)
        The scree. From "neighbours", only its first 2K + 2 values.
    algorithm_ : "paper", "mixture" or "neighbours"
        The one that ran.
    view_labels_ : list of arrays of shape (n,)
        Each view's own clusters. For a view of labels, positions in `view_categories_`.
        -1 marks a row that the view lacks, or a label seen only at weight zero.
    view_clusters_ : list of int
        How many each view has.
    view_categories_ : list of arrays
        The sorted labels of each 1-D view; None for a view of features.
    cells_ : array of shape (K, views)
        The commonest combination of view labels in each cluster.
    embedding_ : array of shape (n, at most K), or None
        The top left singular vectors of the product, for U and X.
    index_ : pandas.Index or None
        The order of the rows, if any view had an index: the first pandas view's, then any others.

    Examples
    --------
    >>> Krafty().fit([list("aaaaabb"), list("xxxyyyy")]).n_clusters_
    3
    """

    algorithm: Literal["auto", "paper", "mixture", "neighbours"] = "auto"
    k_rule: Literal["auto", "noise-floor", "zhu-ghodsi"] | KRule = "auto"
    final_step: Literal["auto", "likelihood", "kmeans", "agglomerative"] | Merge = "auto"

    def _solve(self, views: ViewSet, settings: Settings) -> tuple[str, Solution]:
        check_choice("algorithm", self.algorithm, ALGORITHMS)
        variant = self._variant()
        is_papers = (
            self.input != "labels"
            or self.k_rule not in ("auto", "noise-floor")
            or self.final_step not in ("auto", "likelihood")
        )
        if is_papers and self.algorithm not in ("auto", "paper"):
            raise ValueError(
                f'These values of input, k_rule and final_step need algorithm="paper", not '
                f"{self.algorithm!r}."
            )
        if self.input != "labels" and views.view_weights.min() < 1:
            raise ValueError(
                f"With input={self.input!r}, view_weights can only be equal or zero: "
                "scaling one factor scales the whole product."
            )
        if is_papers or self.algorithm == "paper":
            return "paper", fit_paper(views, variant, settings)
        if self.algorithm == "auto":
            return fit_auto(views, settings)
        fit = fit_mixture if self.algorithm == "mixture" else fit_neighbours
        return self.algorithm, fit(views, settings)

    def _variant(self) -> Variant:
        if not callable(self.k_rule):
            check_choice("k_rule", self.k_rule, ["auto", "noise-floor", "zhu-ghodsi"])
        if self.input != "labels":
            check_choice(f"With input={self.input!r}, final_step", self.final_step, VECTOR_STEPS)
        elif not callable(self.final_step):
            check_choice("final_step", self.final_step, [*VECTOR_STEPS, "likelihood"])
        dims = self._counts("view_dims")
        return Variant(True, self.input, dims, self.k_rule, self.elbow, self.final_step)


@dataclass(repr=False, eq=False, kw_only=True)
class Mase(JointClusterer):
    """Multiple adjacency spectral embedding: the views' matrices side by side.

    This is the paper's baseline. Its rank can't pass the sum of the views' cluster counts, so it
    can't find a larger K. Parameters, attributes and methods are those of `Krafty`, except that
    there is no `algorithm` or `k_rule` (K is at a Zhu-Ghodsi elbow), `final_step` is "kmeans"
    (the default) or "agglomerative", `view_weights` may be unequal with any `input`, and
    `embedding_` is never None.

    Examples
    --------
    >>> Mase(2).fit_predict([list("aaabb"), list("xxxyy")]).tolist()
    [0, 0, 0, 1, 1]
    """

    final_step: Literal["auto", "kmeans", "agglomerative"] = "auto"

    def _solve(self, views: ViewSet, settings: Settings) -> tuple[str, Solution]:
        check_choice("final_step", self.final_step, VECTOR_STEPS)
        dims = self._counts("view_dims")
        variant = Variant(False, self.input, dims, "zhu-ghodsi", self.elbow, self.final_step)
        return "paper", fit_paper(views, variant, settings)
