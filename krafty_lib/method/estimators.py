"""The estimators."""

import numpy as np
from sklearn.base import BaseEstimator, ClusterMixin

from krafty_lib.method.arrays import generator
from krafty_lib.method.elbow import elbows
from krafty_lib.method.kmeans import kmeans, nearest, squared_distances


class Krafty(ClusterMixin, BaseEstimator):
    def __init__(
        self,
        n_clusters="auto",
        *,
        view_clusters="auto",
        input="labels",
        k_rule="noise-floor",
        elbow=2,
        final_step="auto",
        n_init=10,
        random_state=0,
    ):
        self.n_clusters, self.view_clusters, self.input = n_clusters, view_clusters, input
        self.k_rule, self.elbow, self.final_step = k_rule, elbow, final_step
        self.n_init, self.random_state = n_init, random_state

    def _views(self, views, w, rng):
        counts = self.view_clusters
        counts = [counts] * len(views) if np.ndim(counts) == 0 else counts
        labels, costs = [], []
        for view, k in zip(views, counts, strict=True):
            view = np.asarray(view)
            if view.ndim == 1:
                z = np.unique(view, return_inverse=True)[1]
                cost = 10.0 * (np.arange(z.max() + 1)[:, None] != z)
            else:
                if k == "auto":
                    k = elbows(np.linalg.svd(view, compute_uv=False))[0]
                cost = squared_distances(kmeans(view, w, k, self.n_init, rng), view)
                z = cost.argmin(0)
                cost = cost / (2 * max(cost.min(0).mean() / min(k, view.shape[1]), 1e-12))
            labels.append(z)
            costs.append(cost)
        self.view_labels_ = labels
        self.view_clusters_ = [len(c) for c in costs]
        return costs

    def fit(self, views, y=None, sample_weight=None):
        n = len(views[0])
        w = np.ones(n) if sample_weight is None else np.asarray(sample_weight, float)
        costs = self._views(views, w, generator(self.random_state))
        cells, of = np.unique(np.column_stack(self.view_labels_), axis=0, return_inverse=True)
        sizes = np.bincount(of, w)
        order = np.argsort(-sizes, kind="stable")
        self.singular_values_ = np.sqrt(sizes[order])
        k = self.n_clusters
        if k == "auto" and self.k_rule == "zhu-ghodsi":
            pad = min(n, int(np.prod(self.view_clusters_)))
            k = elbows(self.singular_values_, self.elbow, padded_to=pad)[-1]
        elif k == "auto":
            k = (sizes / w.mean() > np.log(n) / 2).sum()
        kept = order[:k]
        self.n_clusters_, self.cells_ = len(kept), cells[kept]
        score = np.log(sizes[kept])[:, None] - sum(c[cells[kept, v]] for v, c in enumerate(costs))
        self.labels_ = score.argmax(0)
        if self.final_step in ("kmeans", "agglomerative"):
            rank = np.argsort(order)[of]
            self.labels_ = np.where(rank < k, rank, 0)
        self.confidence_ = 1 / np.exp(score - score.max(0)).sum(0)
        return self


class Mase(Krafty):
    def fit(self, views, y=None, sample_weight=None):
        w = np.ones(len(views[0])) if sample_weight is None else np.asarray(sample_weight, float)
        rng = generator(self.random_state)
        self._views(views, w, rng)
        z = np.hstack([np.eye(z.max() + 1)[z] for z in self.view_labels_])
        _, self.singular_values_, vt = np.linalg.svd(z * np.sqrt(w)[:, None], full_matrices=False)
        k = self.n_clusters
        k = elbows(self.singular_values_, self.elbow)[-1] if k == "auto" else k
        u = z @ vt[:k].T / np.maximum(self.singular_values_[:k], 1e-6)
        self.labels_, self.n_clusters_ = nearest(kmeans(u, w, k, self.n_init, rng), u), k
        return self
