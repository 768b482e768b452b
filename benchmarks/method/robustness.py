"""Accuracy away from the paper's grids: mean ARI, and in brackets the mean error of K.

python -m benchmarks.method.robustness [--trials 10]
"""

import argparse

import numpy as np
from sklearn.metrics import adjusted_rand_score

from benchmarks.method.cases import CASES
from krafty_lib import Krafty
from krafty_lib.method.simulate import Planted

COLUMNS = ["`Krafty()`", "`Krafty(K)`", "the paper, each view's count given"]


def scores(data: Planted) -> list[tuple[float, int]]:
    k = len(set(data.labels))
    counts = [len(set(labels)) for labels in data.view_labels]
    models = [
        Krafty(),
        Krafty(k),
        Krafty(view_clusters=counts, algorithm="paper"),
    ]
    return [
        (
            adjusted_rand_score(data.labels, model.fit_predict(data.views)),
            abs(model.n_clusters_ - k),
        )
        for model in models
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=10)
    trials = parser.parse_args().trials
    print(f"| case | {' | '.join(COLUMNS)} |\n|---|{'---|' * len(COLUMNS)}")
    for case in CASES:
        runs = [scores(case.draw(np.random.default_rng(trial))) for trial in range(trials)]
        cells = [f"{ari:.3f} ({k_error:.2f})" for ari, k_error in np.mean(runs, axis=0)]
        print(f"| {case.name} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
