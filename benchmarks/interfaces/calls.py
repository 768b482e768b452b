"""Times the library's imports and public calls, small and large, beside another release.

python -m benchmarks.interfaces.calls OTHER/bin/python [--cpu] [--only REGEX]

Each release runs this file in its own environment, and they take turns at each call. A call that
clusters is also scored, by its adjusted Rand index (ARI) with the true groups.
"""

import argparse
import json
import re
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from importlib import import_module

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.datasets import load_breast_cancer, load_digits
from sklearn.metrics import adjusted_rand_score

import krafty_lib as kl

K, PER_VIEW = 9, (3, 5)
# A quick call is repeated for this long, and its best time counts.
REPEAT_SECONDS = 0.3
IMPORTS = ["import krafty_lib"] + [
    f"from krafty_lib import {name}"
    for name in ("Krafty", "AdjacencyEmbedding", "FastMap", "mds", "elbows", "khatri_rao")
]


@cache
def mixture(n):
    return kl.make_mixture(n, K, PER_VIEW, n_features=30, variance=0.5, random_state=7)


def dense(n):
    return mixture(n).views, mixture(n).labels


def frames(n):
    first, second = map(pd.DataFrame, mixture(n).views)
    return [first, second.sample(frac=1, random_state=7)], mixture(n).labels


def words(n):
    data = kl.make_labels(n, K, PER_VIEW, random_state=7)
    return [np.char.add("kind ", view.astype(str)).tolist() for view in data.views], data.labels


def word_counts(n):
    """Each row draws 40 of 2,000 words: half from its cluster's own 400, and half from all."""
    rng, rows, views = np.random.default_rng(7), np.repeat(np.arange(n), 40), []
    for labels in mixture(n).view_labels:
        topics = np.where(
            rng.random(len(rows)) < 0.5, labels[rows], rng.integers(5, size=len(rows))
        )
        columns = 400 * topics + rng.integers(400, size=len(rows))
        views.append(sparse.csr_array((np.ones(len(rows)), (rows, columns)), shape=(n, 2000)))
    return views, mixture(n).labels


def block_graph(blocks):
    links = (5 + 60 * np.eye(blocks.max() + 1)) / len(blocks)
    return kl.make_block_graph(blocks, links, random_state=7)


def embedded_graphs(n):
    graphs = map(block_graph, mixture(n).view_labels)
    return [kl.AdjacencyEmbedding().fit_transform(graph) for graph in graphs], mixture(n).labels


def real(n):
    """scikit-learn's tumours or digits, whichever has `n` rows, cut into two views."""
    table, labels = {569: load_breast_cancer, 1797: load_digits}[n](return_X_y=True)
    return np.array_split(table, 2, axis=1), labels


def fitted(n):
    views, labels = dense(n + 1000)
    model = kl.Krafty().fit([view[n:] for view in views])
    return (model, [view[:n] for view in views]), labels[:n]


def unscored(make):
    return lambda n: (make(n), None)


size = unscored(lambda n: n)
points = unscored(lambda n: mixture(n).views[0])
graph = unscored(lambda n: block_graph(mixture(n).view_labels[0]))
spellings = unscored(
    lambda n: ["".join(row) for row in np.random.default_rng(7).choice(list("acgt"), (n, 16))]
)


def fitted_on(estimator, make):
    return unscored(lambda n: (estimator.fit(given := make(n)[0]), given))


def trade(n):
    """Ten years of a gravity model among `n` countries, in which large neighbours trade most."""
    from krafty_lib.trade import matrix

    rng, years = np.random.default_rng(7), []
    sells, buys, place = rng.lognormal(0, 2.5, n), rng.lognormal(0, 1.5, n), rng.random(n)
    usual = np.outer(sells, buys) * rng.lognormal(0, 1, (n, n)) * (1 - np.eye(n))
    usual *= np.exp(-15 * abs(place - place[:, None]))
    for year in range(2010, 2020):
        flows = usual * rng.lognormal(0, 0.7, (n, n))
        ends = np.array((flows > np.quantile(flows, 1 - 10 / n)).nonzero())
        codes, positions = np.unique(ends, return_inverse=True)
        traders = tuple(matrix.Trader(str(code)) for code in codes)
        years.append(matrix.TradeMatrix(year, codes, traders, *positions, flows[*ends]))
    return years, None


def fit_trade(name):
    def call(years):
        fit = import_module("krafty_lib.trade.fit")
        return list(fit.fit_years(years, fit.Recipe(name)))

    return call


def track(views):
    tracker = kl.KraftyTracker()
    return [tracker.update(views) for _ in range(3)][-1].ids


def method(name):
    return lambda given: getattr(given[0], name)(given[1])


@dataclass(frozen=True)
class Case:
    """`make` turns each of `sizes` into the call's argument, and the true groups or None."""

    name: str
    make: Callable
    call: Callable
    sizes: tuple[int, ...] = (300, 100_000)


AS_IN_PAPER = kl.Krafty(
    input="vectors", view_clusters=PER_VIEW, k_rule="zhu-ghodsi", final_step="agglomerative"
)
CASES = [
    Case("`Krafty()`, dense", dense, kl.Krafty().fit_predict, (300, 5000, 300_000)),
    Case("`Krafty()`, DataFrames", frames, kl.Krafty().fit_predict),
    Case("`Krafty()`, text labels", words, kl.Krafty().fit_predict),
    Case("`Krafty()`, sparse counts", word_counts, kl.Krafty().fit_predict, (500, 5000, 20_000)),
    Case("`Krafty()`, embedded graphs", embedded_graphs, kl.Krafty().fit_predict, (500, 20_000)),
    Case("`Krafty()`, real", real, kl.Krafty().fit_predict, (569, 1797)),
    Case("`Krafty(K)`", dense, kl.Krafty(K).fit_predict),
    Case("`Krafty`, all counts given", dense, kl.Krafty(K, view_clusters=PER_VIEW).fit_predict),
    Case('`Krafty(input="scaled")`', dense, kl.Krafty(input="scaled").fit_predict),
    Case("`Krafty`, as in the paper", dense, AS_IN_PAPER.fit_predict, (300, 3000)),
    Case("`Mase()`", dense, kl.Mase().fit_predict),
    Case("`predict`", fitted, method("predict")),
    Case("`predict_confidence`", unscored(lambda n: fitted(n)[0]), method("predict_confidence")),
    *(
        Case(f"`{name}`", unscored(lambda n: fitted(n)[0]), method(name))
        for name in ("predict_proba", "transform", "score")
    ),
    Case("`KraftyTracker`, three times", dense, track, (300, 2000)),
    Case("`khatri_rao`", unscored(lambda n: dense(n)[0]), kl.khatri_rao, (300, 20_000)),
    Case("`elbows`", unscored(lambda n: 1 / np.arange(1, n)), kl.elbows, (30, 100_000)),
    Case("`AdjacencyEmbedding`", graph, kl.AdjacencyEmbedding().fit_transform, (300, 50_000)),
    Case(
        "`AdjacencyEmbedding.transform`",
        fitted_on(kl.AdjacencyEmbedding(3), graph),
        method("transform"),
    ),
    Case("`FastMap(5)`", points, kl.FastMap(5).fit_transform),
    Case("`FastMap.transform`", fitted_on(kl.FastMap(5), points), method("transform")),
    Case(
        "`FastMap`, `edit_distance`",
        spellings,
        kl.FastMap(metric=kl.edit_distance).fit_transform,
        (100, 2000),
    ),
    Case("`mds`", points, kl.mds, (100, 700)),
    Case("`distortion`", points, lambda x: kl.distortion(x, x[:, :5]), (300, 3000)),
    Case("`clustroids`", points, lambda x: kl.clustroids(x, x[:, 0] > 0), (300, 3000)),
    Case(
        "`clustroids`, embedded",
        points,
        lambda x: kl.clustroids(x, x[:, 0] > 0, embedding=x[:, :5]),
    ),
    Case("`make_labels`", size, kl.make_labels),
    Case("`make_mixture`", size, kl.make_mixture),
    Case("`make_block_graph`", size, lambda n: block_graph(np.arange(n) % 3)),
    Case("ten years of trade", trade, fit_trade("default"), (40, 200)),
    Case("ten years of trade, as in the paper", trade, fit_trade("paper"), (40, 200)),
]


def measure(case, n, clock):
    """The best seconds, and the ARI if the call is scored."""
    (given, truth), times = case.make(n), []
    while sum(times) < REPEAT_SECONDS:
        start = clock()
        result = case.call(given)
        times.append(clock() - start)
    return min(times), None if truth is None else adjusted_rand_score(truth, result)


def serve(clock):
    """Answer each line of input, which has a case's position and a size, with a line of JSON."""
    kl.mds(mixture(30).views[0])  # so that no case pays for an import
    for line in sys.stdin:
        position, n = json.loads(line)
        print(json.dumps(measure(CASES[position], n, getattr(time, clock))), flush=True)


def ask(worker, *request):
    print(json.dumps(request), file=worker.stdin, flush=True)
    return json.loads(worker.stdout.readline())


def time_import(python, statement, clock):
    script = f"import time; start = time.{clock}(); {statement}; print(time.{clock}() - start)"
    return min(float(subprocess.check_output([python, "-Pc", script])) for _ in range(2)), None


def print_row(name, n, theirs, ours):
    ratio = theirs[0] / ours[0]
    values = (n, ","), (theirs[0], ".3g"), (ours[0], ".3g"), (ratio, ".1f")
    values += (theirs[1], ".2f"), (ours[1], ".2f")
    cells = ["" if value is None else format(value, style) for value, style in values]
    print(f"| {name} | {' | '.join(cells)} |", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("other_python")
    parser.add_argument("--cpu", action="store_true", help="CPU time, for a busy machine")
    parser.add_argument("--only", default="", help="the calls whose names match")
    given = parser.parse_args()
    pythons = given.other_python, sys.executable
    clock = "process_time" if given.cpu else "perf_counter"
    print("| call | rows | other, s | this, s | ratio | other, ARI | this, ARI |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    for statement in IMPORTS:
        if re.search(given.only, statement):
            print_row(f"`{statement}`", None, *(time_import(p, statement, clock) for p in pythons))
    script = f"import runpy; runpy.run_path({__file__!r})['serve']({clock!r})"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with (
        subprocess.Popen([pythons[0], "-Pc", script], **pipes) as theirs,
        subprocess.Popen([pythons[1], "-Pc", script], **pipes) as ours,
    ):
        for position, case in enumerate(CASES):
            for n in case.sizes if re.search(given.only, case.name) else ():
                print_row(case.name, n, ask(theirs, position, n), ask(ours, position, n))


if __name__ == "__main__":
    main()
