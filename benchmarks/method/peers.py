"""ARI beside graspologic, mvlearn and plain k-means, on simulated and real data.

python -m benchmarks.method.peers PEERS_PYTHON [--trials 1] [--cache DIR]

PEERS_PYTHON is the interpreter of an environment that has graspologic and mvlearn.
"""

import argparse
import json
import subprocess
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.metrics import adjusted_rand_score
from sklearn.preprocessing import scale

from benchmarks.method.cases import CASES, Case, mixture
from krafty_lib import Krafty


@dataclass(frozen=True)
class Problem:
    name: str
    views: list[np.ndarray]
    labels: np.ndarray


def ask(worker: subprocess.Popen, **request) -> dict:
    print(json.dumps(request), file=worker.stdin, flush=True)
    return json.loads(worker.stdout.readline())


def real_problems(worker: subprocess.Popen) -> Iterator[Problem]:
    for name, dataset, n_views in [
        ("nutrimouse", "nutrimouse", 2),
        ("digits, two views", "digits", 2),
        ("digits, six views", "digits", 6),
    ]:
        data = ask(worker, dataset=dataset)
        views = [np.array(view) for view in data["views"][:n_views]]
        yield Problem(name, views, np.array(data["labels"]))
        yield Problem(f"{name}, standardised", list(map(scale, views)), np.array(data["labels"]))


def simulated_problems(trials: int) -> Iterator[Problem]:
    for case in [Case("the paper's mixture, K = 12", mixture(k=12, variance=1)), *CASES]:
        for trial in range(trials):
            data = case.draw(np.random.default_rng(trial))
            yield Problem(case.name, data.views, data.labels)


def compare(worker: subprocess.Popen, problem: Problem) -> Iterator[dict]:
    k = len(set(problem.labels))
    results = {}
    for name, model in [("Krafty, own K", Krafty()), ("Krafty", Krafty(k))]:
        started = time.process_time()
        labels = model.fit_predict(problem.views)
        results[name] = {"labels": labels, "seconds": time.process_time() - started}
    one_hot = [np.eye(v.max() + 1)[v] if v.ndim == 1 else v for v in problem.views]
    results |= ask(worker, views=[view.tolist() for view in one_hot], k=k)
    for name, result in results.items():
        labels = result["labels"]
        ari = np.nan if labels is None else adjusted_rand_score(problem.labels, labels)
        seconds = np.nan if labels is None else result["seconds"]
        yield {"problem": problem.name, "method": name, "ari": ari, "seconds": seconds}


def print_table(rows: list[dict]) -> None:
    runs = pd.DataFrame(rows)
    table = runs.pivot_table("ari", "problem", "method", sort=False, dropna=False)
    table = table.loc[runs["problem"].unique(), runs["method"].unique()]
    table.loc["mean"] = table.mean()
    table.loc["median CPU seconds"] = runs.groupby("method")["seconds"].median()
    print(f"\n| problem | {' | '.join(table.columns)} |\n|---|{'---|' * table.shape[1]}")
    for name, values in table.iterrows():
        cells = ["refuses" if np.isnan(value) else f"{value:.2f}" for value in values]
        print(f"| {name} | {' | '.join(cells)} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("peers_python", type=Path)
    parser.add_argument("--trials", type=int, default=1, help="per simulated case")
    parser.add_argument("--cache", type=Path, help="keeps the peers' results between runs")
    arguments = parser.parse_args()
    command = [arguments.peers_python, Path(__file__).with_name("peer_worker.py")]
    command += [arguments.cache] if arguments.cache else []
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as worker:
        for problems in (real_problems(worker), simulated_problems(arguments.trials)):
            print_table([row for problem in problems for row in compare(worker, problem)])


if __name__ == "__main__":
    main()
