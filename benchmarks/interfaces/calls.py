"""The library's public calls, each on some rows and on ten times as many, as JSON."""

import json
import time

import numpy as np
import pandas as pd
from scipy import sparse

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


def embedded_graphs(n):
    graphs = [
        kl.make_block_graph(view, (5 + 60 * np.eye(view.max() + 1)) / n, random_state=7)
        for view in labels(n)
    ]
    return [kl.AdjacencyEmbedding().fit_transform(each) for each in graphs]


CASES = [
    ("`Krafty().fit`, dense", 30_000, dense, kl.Krafty().fit),
    ("`Krafty().fit`, DataFrames", 30_000, frames, kl.Krafty().fit),
    ("`Krafty().fit`, sparse counts", 30_000, word_counts, kl.Krafty().fit),
    ("`Krafty().fit`, two embedded graphs", 2_000, embedded_graphs, kl.Krafty().fit),
    ("`Krafty().fit`, text labels", 100_000, words, kl.Krafty().fit),
    ('`Krafty(input="scaled").fit`', 30_000, dense, kl.Krafty(input="scaled").fit),
    ("`Mase().fit`", 30_000, dense, kl.Mase().fit),
    ("`Krafty.predict`", 30_000, fitted, lambda given: given[0].predict(given[1])),
    ("`khatri_rao`", 3_000, dense, kl.khatri_rao),
    ("`AdjacencyEmbedding`", 10_000, graph, kl.AdjacencyEmbedding().fit_transform),
    ("`FastMap(5)`", 30_000, points, kl.FastMap(5).fit_transform),
    ("`mds`", 100, points, kl.mds),
    ("`distortion`", 300, points, lambda x: kl.distortion(x, x[:, :5])),
    (
        "`clustroids`",
        10_000,
        mixture,
        lambda data: kl.clustroids(data.views[0], data.labels, embedding=data.views[0][:, :5]),
    ),
]


def main():
    kl.Krafty().fit(dense(1000))  # so that no case pays for the imports
    seconds = {}
    for name, n, make, call in CASES:
        for n_rows in (n, 10 * n):
            given, start = make(n_rows), time.perf_counter()
            call(given)
            seconds[f"{name}, {n_rows:,} rows"] = time.perf_counter() - start
    print(json.dumps(seconds))


if __name__ == "__main__":
    main()
