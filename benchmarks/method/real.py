"""ARI on labelled real data, from the raw views, beside the paper's algorithm and three peers.

python -m benchmarks.method.real FOLDER [--seeds 5] [--only krafty|others]

FOLDER holds .npz files in the layout of `gather.write`. A square sparse view is a graph.
"""

import argparse
import warnings
from itertools import combinations
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
from scipy import sparse
from scipy.optimize import linear_sum_assignment
from sklearn.cluster import KMeans, SpectralClustering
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


def by_others(views, truth, seed):
    """The peers get prepared views. Given K, the paper gets it for each view too."""
    k, points = int(truth.max()) + 1, [prepared(view) for view in views]
    graph = sum(kneighbors_graph(view, 10) for view in points)
    groups = nx.community.louvain_communities(nx.Graph(graph + graph.T), seed=seed)
    spectral = SpectralClustering(k, affinity="nearest_neighbors", random_state=seed)
    paper = Krafty(algorithm="paper", random_state=seed)
    counts = [min(k, len(np.unique(view.round(9), axis=0))) for view in points]
    with warnings.catch_warnings(action="ignore"):  # that a graph isn't connected
        labelings = {
            "paper": paper.fit_predict(views),
            "Louvain": pd.Series(
                {r: g for g, rows in enumerate(groups) for r in rows}
            ).sort_index(),
            "paper, K given": paper.set_params(
                n_clusters=k, view_clusters=counts, input="vectors"
            ).fit_predict(views),
            "spectral": spectral.fit_predict(np.hstack(points)),
            "k-means": KMeans(k, n_init=10, random_state=seed).fit_predict(np.hstack(points)),
        }
    return {name: adjusted_rand_score(truth, labels) for name, labels in labelings.items()}


def by_krafty(views, truth, n_seeds):
    """Without K, the mean over the seeds, and their mean ARI with each other."""
    k = int(truth.max()) + 1
    found = [Krafty(random_state=seed).fit(views) for seed in range(n_seeds)]
    given = Krafty(k).fit(views)
    meaning = linear_sum_assignment(-contingency_matrix(given.labels_, truth))[1]
    is_right = meaning[given.labels_] == truth
    pairs = [adjusted_rand_score(a.labels_, b.labels_) for a, b in combinations(found, 2)]
    return {
        "K found": np.median([fit.n_clusters_ for fit in found]),
        "`Krafty()`": np.mean([adjusted_rand_score(truth, fit.labels_) for fit in found]),
        "`Krafty(K)`": adjusted_rand_score(truth, given.labels_),
        "seeds agree": np.mean(pairs or np.nan),
        "right": is_right.mean(),
        "confidence": given.confidence_.mean(),
        "AUC": np.nan if is_right.all() else roc_auc_score(is_right, given.confidence_),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--seeds", type=int, default=5, help="for Krafty(); all else gets one")
    parser.add_argument("--only", choices=["krafty", "others"])
    arguments = parser.parse_args()
    rows = []
    for path in sorted(arguments.folder.glob("*.npz")):
        views, truth = read_set(path)
        row = {"K": truth.max() + 1}
        if arguments.only != "others":
            row |= by_krafty(views, truth, arguments.seeds)
        if arguments.only != "krafty":
            row |= by_others(views, truth, seed=0)
        if not rows:
            print(f"| set | {' | '.join(row)} |\n|---|{'---|' * len(row)}")
        rows.append(row)
        print_row(path.stem, row)
    print_row("mean", pd.DataFrame(rows).mean().to_dict())


def print_row(name, row):
    cells = [f"{value:.{0 if key.startswith('K') else 3}f}" for key, value in row.items()]
    print(f"| {name} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
