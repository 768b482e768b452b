"""Our accuracy on the paper's two grids, beside its published means.

python -m benchmarks.method.accuracy [--trials 20]
"""

import argparse
from dataclasses import dataclass

import numpy as np
from sklearn.base import clone
from sklearn.metrics import adjusted_rand_score

from benchmarks.method.cases import GRIDS
from krafty_lib import Krafty, Mase, make_mixture


@dataclass(frozen=True)
class Setting:
    grid: str
    name: str
    model: Krafty | Mase
    paper_ari: float | None
    paper_k_error: float | None
    is_k_given: bool = False


# The paper's figures are means over each grid of the results that Gao, Lubberts and Pensky
# published with arXiv 2603.04608 (GitHub: Ciel-Gao/KRAFTY), at 100 trials a setting.
AS_PAPER = {"view_clusters": 4, "final_step": "agglomerative"}
PAPER_Z = Krafty(algorithm="paper", **AS_PAPER)
PAPER_U = Krafty(algorithm="paper", input="vectors", **AS_PAPER)
SETTINGS = [
    Setting("vary_k", "`Krafty()`", Krafty(), None, None),
    Setting("vary_features", "`Krafty()`", Krafty(), None, None),
    Setting("vary_k", "paper, Z", PAPER_Z, 0.857, 1.67),
    Setting("vary_features", "paper, Z", PAPER_Z, 0.666, 2.53),
    Setting("vary_k", "paper, U", PAPER_U, 0.839, 2.71),
    Setting("vary_k", "paper, U, K given", PAPER_U, 0.986, None, is_k_given=True),
    Setting("vary_k", "MASE, U", Mase(input="vectors", **AS_PAPER), 0.688, 3.58),
]


def measure(setting: Setting, trials: int) -> np.ndarray:
    """The (trials, 2) means over the grid of ARI and of the absolute error of K."""
    grid = GRIDS[setting.grid]
    scores = np.empty((trials, len(grid), 2))
    for trial, point in np.ndindex(trials, len(grid)):
        n_features, k, variance = grid[point]
        rng = np.random.default_rng([trial, point])
        data = make_mixture(1000, k, n_features=n_features, variance=variance, random_state=rng)
        model = clone(setting.model).set_params(n_clusters=k if setting.is_k_given else "auto")
        labels = model.fit_predict(data.views)
        scores[trial, point] = adjusted_rand_score(data.labels, labels), abs(model.n_clusters_ - k)
    return scores.mean(axis=1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=20, help="per setting; at least 2")
    trials = parser.parse_args().trials
    print("| grid | setting | ARI | the paper | error of K | the paper |")
    print("|---|---|---|---|---|---|")
    for setting in SETTINGS:
        scores = measure(setting, trials)
        (ari, k_error), errors = scores.mean(axis=0), scores.std(axis=0, ddof=1) / np.sqrt(trials)
        ours = "" if setting.is_k_given else f"{k_error:.2f} ± {errors[1]:.2f}"
        print(
            f"| `{setting.grid}` | {setting.name} | {ari:.3f} ± {errors[0]:.3f} "
            f"| {setting.paper_ari or ''} | {ours} | {setting.paper_k_error or ''} |",
            flush=True,
        )


if __name__ == "__main__":
    main()
