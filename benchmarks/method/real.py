"""ARI on labelled real data, from the raw views, beside two peers on prepared ones.

python -m benchmarks.method.real FOLDER [--seeds 3] [--only krafty|peers]

FOLDER holds .npz files in the layout of `gather.write`. A square sparse view is a graph.
"""

import argparse
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
from scipy import sparse
from scipy.optimize import linear_sum_assignment
from sklearn.cluster import KMeans
from sklearn.decomposition import PCA, TruncatedSVD
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.metrics import adjusted_rand_score, roc_auc_score
from sklearn.metrics.cluster import contingency_matrix
from sklearn.neighbors import kneighbors_graph
from sklearn.preprocessing import normalize, scale

from krafty_lib import AdjacencyEmbedding, Krafty

AXES = 32


def read_set(path):
    """The views, with graphs embedded, and the labels."""
    arrays, views = np.load(path), []
    for name in sorted({key.split("_")[0] for key in arrays} - {"labels"}):
        if name in arrays:
            views.append(arrays[name])
            continue
        parts = tuple(arrays[f"{name}_{part}"] for part in ("data", "indices", "indptr"))
        view = sparse.csr_array(parts, shape=tuple(arrays[f"{name}_shape"]))
        is_graph = view.shape[0] == view.shape[1]
        views.append(AdjacencyEmbedding().fit_transform(view) if is_graph else view)
    return views, np.unique(arrays["labels"], return_inverse=True)[1]


def prepared(view):
    """Routine preparation, to a total variance of one."""
    if sparse.issparse(view):
        words = TfidfTransformer().fit_transform(view)
        points = normalize(TruncatedSVD(AXES, random_state=0).fit_transform(words))
    else:
        is_counts = view.min() >= 0 and not (view % 1).any()
        points = scale(np.log1p(view, dtype=float) if is_counts else view.astype(float))
        points = PCA(min(AXES, *points.shape), random_state=0).fit_transform(points)
    return points / np.sqrt(points.var(axis=0).sum())


def by_peers(views, truth, seed):
    points = [prepared(view) for view in views]
    graph = sum(kneighbors_graph(view, 10) for view in points)
    groups = nx.community.louvain_communities(nx.Graph(graph + graph.T), seed=seed)
    louvain = pd.Series({row: g for g, rows in enumerate(groups) for row in rows}).sort_index()
    kmeans = KMeans(truth.max() + 1, n_init=10, random_state=seed).fit_predict(np.hstack(points))
    return {
        "Louvain": adjusted_rand_score(truth, louvain),
        "k-means, K given": adjusted_rand_score(truth, kmeans),
    }


def by_krafty(views, truth, seed):
    found = Krafty(random_state=seed).fit(views)
    given = Krafty(int(truth.max()) + 1, random_state=seed).fit(views)
    meaning = linear_sum_assignment(-contingency_matrix(given.labels_, truth))[1]
    is_right = meaning[given.labels_] == truth
    return {
        "K found": found.n_clusters_,
        "`Krafty()`": adjusted_rand_score(truth, found.labels_),
        "`Krafty(K)`": adjusted_rand_score(truth, given.labels_),
        "right": is_right.mean(),
        "confidence": given.confidence_.mean(),
        "AUC": np.nan if is_right.all() else roc_auc_score(is_right, given.confidence_),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--only", choices=["krafty", "peers"])
    arguments = parser.parse_args()
    methods = {"krafty": by_krafty, "peers": by_peers}
    rows = []
    for path in sorted(arguments.folder.glob("*.npz")):
        views, truth = read_set(path)
        row = {"K": truth.max() + 1}
        for name in [arguments.only] if arguments.only else methods:
            runs = [methods[name](views, truth, seed) for seed in range(arguments.seeds)]
            row |= pd.DataFrame(runs).mean().to_dict()
        if not rows:
            print(f"| set | {' | '.join(row)} |\n|---|{'---|' * len(row)}")
        rows.append(row)
        print_row(path.stem, row)
    print_row("mean", pd.DataFrame(rows).mean().to_dict())


def print_row(name, row):
    cells = [f"{value:.{0 if key.startswith('K') else 2}f}" for key, value in row.items()]
    print(f"| {name} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
