"""The peers' side of peers.py. It runs in their environment, so it can't import krafty.

Reads one JSON request a line from standard input, and answers each with one line. An
argument names a folder in which to remember the answers.
"""

import json
import sys
import time
import warnings
from contextlib import redirect_stdout

import numpy as np
from graspologic.embed import MultipleASE
from joblib import Memory
from mvlearn import cluster, datasets
from sklearn.cluster import KMeans


def kmeans(points, k):
    return KMeans(k, n_init=10, random_state=0).fit_predict(points)


def mase(views, k):
    """MASE takes graphs. A view's Gram matrix has the view's own left singular vectors."""
    graphs = [view @ view.T for view in views]
    points = MultipleASE(k, diag_aug=False, svd_seed=0).fit_transform(graphs)
    return kmeans(points, points.shape[1])


def from_mvlearn(estimator):
    return lambda views, k: estimator(n_clusters=k, random_state=0).fit_predict(views)


PEERS = {
    "graspologic MASE, own K": lambda views, k: mase(views, None),
    "graspologic MASE": mase,
    "mvlearn k-means": from_mvlearn(cluster.MultiviewKMeans),
    "mvlearn spectral": from_mvlearn(cluster.MultiviewSpectralClustering),
    "mvlearn co-regularised": from_mvlearn(cluster.MultiviewCoRegSpectralClustering),
    "k-means side by side": lambda views, k: kmeans(np.hstack(views), k),
}


def run(peer, views, k):
    started = time.process_time()
    try:
        labels = peer(views, k).tolist()
    except (ValueError, np.linalg.LinAlgError) as refusal:
        print(refusal, file=sys.stderr)
        labels = None
    return {"labels": labels, "seconds": time.process_time() - started}


def answer(request):
    if request.get("dataset") == "digits":
        # Every second digit: mvlearn's spectral methods take cubic time.
        views, labels = datasets.load_UCImultifeature()
        views, labels = [view[::2] for view in views], labels[::2]
    elif request.get("dataset") == "nutrimouse":
        views, traits = datasets.load_nutrimouse(return_Xs_y=True)
        labels = np.unique(traits, axis=0, return_inverse=True)[1]
    else:
        views = [np.array(view) for view in request["views"]]
        return {name: run(peer, views, request["k"]) for name, peer in PEERS.items()}
    return {"views": [view.tolist() for view in views], "labels": labels.ravel().tolist()}


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    remembered = Memory(sys.argv[1] if sys.argv[1:] else None, verbose=0).cache(answer)
    for line in sys.stdin:
        with redirect_stdout(sys.stderr):
            reply = remembered(json.loads(line))
        print(json.dumps(reply), flush=True)
