"""Time and peak memory of a fit, beside the plain approach. Each runs in a process of its own.

python -m benchmarks.method.speed
"""

import multiprocessing
import resource
import time
from concurrent.futures import ProcessPoolExecutor

import numpy as np
from sklearn.cluster import KMeans
from sklearn.metrics import adjusted_rand_score

from krafty_lib import Krafty, make_mixture

K = 10
VIEW_CLUSTERS = 4


def plain(views):
    """SVD and ten k-means starts per view, the explicit product, its SVD, ten k-means starts."""
    one_hots = []
    for view in views:
        left = np.linalg.svd(view, full_matrices=False)[0][:, :VIEW_CLUSTERS]
        labels = KMeans(VIEW_CLUSTERS, n_init=10, random_state=0).fit_predict(left)
        one_hots.append(np.eye(VIEW_CLUSTERS)[labels])
    product = np.einsum("ia,ib->iab", *one_hots).reshape(len(labels), -1)
    left = np.linalg.svd(product, full_matrices=False)[0][:, :K]
    return KMeans(K, n_init=10, random_state=0).fit_predict(left)


def two_views(n_rows):
    return make_mixture(n_rows, K, (VIEW_CLUSTERS,) * 2, variance=1, random_state=0)


def eight_views(n_rows):
    return make_mixture(n_rows, 30, (10,) * 8, variance=1, random_state=0)


METHODS = {
    "plain, K given": plain,
    "`Krafty()`": Krafty().fit_predict,
    "K and per-view counts given": Krafty(K, view_clusters=VIEW_CLUSTERS).fit_predict,
    '`input="vectors"`': Krafty(input="vectors").fit_predict,
}
# The data, its rows, the method, and how many fits to average.
RUNS = [
    *[(two_views, 1_000_000, method, 1) for method in METHODS],
    (two_views, 10_000, "`Krafty()`", 5),
    (two_views, 200, "`Krafty()`", 50),
    (two_views, 200, "plain, K given", 50),
    (eight_views, 100_000, "`Krafty()`", 1),
]


def measure(draw, n_rows, method, repeats):
    data = draw(n_rows)
    wall, cpu = time.perf_counter(), time.process_time()
    for _ in range(repeats):
        labels = METHODS[method](data.views)
    wall, cpu = (time.perf_counter() - wall) / repeats, (time.process_time() - cpu) / repeats
    peak_mb = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024  # Linux counts kilobytes
    return (
        f"| {draw.__name__.replace('_', ' ')} | {n_rows:,} | {method} | {wall:.3g} | {cpu:.3g} "
        f"| {peak_mb:,.0f} | {adjusted_rand_score(data.labels, labels):.3f} |"
    )


def main() -> None:
    print("| data | rows | method | wall s | CPU s | peak MB, data included | ARI |")
    print("|---|---|---|---|---|---|---|")
    spawn = multiprocessing.get_context("spawn")
    with ProcessPoolExecutor(1, spawn, max_tasks_per_child=1) as pool:
        for run in RUNS:
            print(pool.submit(measure, *run).result(), flush=True)


if __name__ == "__main__":
    main()
