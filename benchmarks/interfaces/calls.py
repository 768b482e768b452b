"""The library's public calls, each on some rows and on ten times as many."""

import time
from functools import partial

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.linalg import khatri_rao as scipy_khatri_rao
from sklearn.cluster import KMeans
from sklearn.decomposition import PCA, TruncatedSVD
from sklearn.manifold import MDS

import krafty_lib as kl

K, PER_VIEW = 9, (3, 5)


def mixture(n):
    return kl.make_mixture(n, K, PER_VIEW, n_features=30, variance=0.5, random_state=7)


def dense(n):
    return mixture(n).views


def frames(n):
    first, second = map(pd.DataFrame, dense(n))
    return [first, second.sample(frac=1, random_state=7)]


def labels(n):
    return kl.make_labels(n, K, PER_VIEW, random_state=7).views


def words(n):
    return [np.char.add("kind ", view.astype(str)).tolist() for view in labels(n)]


def word_counts(n):
    """Each row draws 20 of 2,000 words, from its cluster's own 400."""
    rng = np.random.default_rng(7)
    rows = np.repeat(np.arange(n), 20)
    return [
        sparse.csr_array(
            (np.ones(20 * n), (rows, view[rows] * 400 + rng.integers(400, size=20 * n)))
        )
        for view in labels(n)
    ]


def graph(n):
    return kl.make_block_graph(labels(n)[0], (5 + 60 * np.eye(3)) / n, random_state=7)


def points(n):
    return dense(n)[0]


def fitted(n):
    return kl.Krafty().fit(dense(1000)), dense(n)


def kmeans_side_by_side(views):
    stack = sparse.hstack if sparse.issparse(views[0]) else np.hstack
    joined = stack(views)
    if sparse.issparse(joined):
        joined.indices, joined.indptr = (
            a.astype(np.int32) for a in (joined.indices, joined.indptr)
        )
    KMeans(K, n_init=10, random_state=0).fit(joined)


KMEANS = ("k-means, K given", kmeans_side_by_side)
CROSSTAB = ("`pandas.crosstab`", lambda views: pd.crosstab(*map(np.asarray, views)))
NONE = ("", None)
CASES = [
    ("`Krafty().fit`, dense", 30_000, dense, kl.Krafty().fit, KMEANS),
    ("`Krafty().fit`, DataFrames", 30_000, frames, kl.Krafty().fit, NONE),
    ("`Krafty().fit`, sparse", 30_000, word_counts, kl.Krafty().fit, KMEANS),
    ("`Krafty().fit`, integer labels", 100_000, labels, kl.Krafty().fit, CROSSTAB),
    ("`Krafty().fit`, text labels", 100_000, words, kl.Krafty().fit, CROSSTAB),
    ('`Krafty(input="scaled").fit`', 30_000, dense, kl.Krafty(input="scaled").fit, KMEANS),
    ("`Mase().fit`", 30_000, dense, kl.Mase().fit, KMEANS),
    ("`Krafty.predict`", 30_000, fitted, lambda given: given[0].predict(given[1]), NONE),
    (
        "`khatri_rao`",
        3_000,
        dense,
        kl.khatri_rao,
        ("SciPy's", lambda views: scipy_khatri_rao(views[0].T, views[1].T)),
    ),
    ("`elbows`", 30_000, lambda n: np.abs(points(n)[:, 0]), kl.elbows, NONE),
    (
        "`AdjacencyEmbedding`",
        10_000,
        graph,
        kl.AdjacencyEmbedding().fit_transform,
        ("`TruncatedSVD(20)`", TruncatedSVD(20).fit_transform),
    ),
    ("`FastMap(5)`", 30_000, points, kl.FastMap(5).fit_transform, ("PCA", PCA(5).fit_transform)),
    ("`mds`", 100, points, kl.mds, ("scikit-learn's", MDS(n_init=1, init="random").fit)),
    ("`distortion`", 300, points, lambda x: kl.distortion(x, x[:, :5]), NONE),
    (
        "`clustroids`",
        10_000,
        mixture,
        lambda data: kl.clustroids(data.views[0], data.labels, embedding=data.views[0][:, :5]),
        NONE,
    ),
    (
        "`edit_distance`",
        100,
        lambda n: ("ab" * (n // 2), "b" * n),
        lambda s: kl.edit_distance(*s),
        NONE,
    ),
    ("`make_mixture`", 30_000, int, mixture, NONE),
    ("`make_block_graph`", 10_000, int, graph, NONE),
]


def seconds(call):
    start = time.perf_counter()
    call()
    return time.perf_counter() - start


def rows():
    for name, n, make, call, (baseline_name, baseline) in CASES:
        small, large = make(n), make(10 * n)
        call(small)
        ours = [seconds(partial(call, given)) for given in (small, large)]
        yield (
            name,
            f"{n:,}",
            *ours,
            baseline_name,
            seconds(partial(baseline, large)) if baseline else "",
        )
