"""Score the trade recipes, and Louvain beside them, on FAO's export reports for 2010 to 2023.

    python -m benchmarks.clusters.scoreboard FLOWS.parquet [--items main|tuning|held-out]

The file has a row per flow: item_code, year, exporter_code, exporter, importer_code, importer and
tonnes.
"""

import argparse
from dataclasses import astuple
from itertools import pairwise
from pathlib import Path

import networkx as nx
import numpy as np

from benchmarks.clusters.data import MAIN_ITEMS, held_out_items, read_matrices, tuning_items
from benchmarks.clusters.measures import Labels, Method, Scores, score_item, stays_put
from krafty_lib.trade.fit import fit_year
from krafty_lib.trade.matrix import Recipe, TradeMatrix

ITEM_SETS = {"main": lambda _: list(MAIN_ITEMS), "tuning": tuning_items, "held-out": held_out_items}

HEADER = (
    "| method | hidden giants | seed | noise | mean K | largest cluster | persistence "
    "| next-year fit (exports alone) | top 30 | CPU ms a year |"
)
ROW = (
    "| {} | {:.1%} | {:.3f} | {:.3f} | {:.1f} | {:.1%} | {:.3f} "
    "| {:.3f} ({:.3f}) | {:.3f} | {:.0f} |"
)

CONFIDENCE_BANDS = (0, 0.6, 0.8, 0.95, 1)


def louvain(matrix: TradeMatrix, seed: int) -> Labels:
    flows = matrix.to_dense()
    labels = np.zeros(len(flows), dtype=np.int64)
    graph = nx.from_numpy_array(flows + flows.T)
    for label, members in enumerate(nx.community.louvain_communities(graph, seed=seed)):
        labels[list(members)] = label
    return labels


METHODS: dict[str, Method] = {
    "default": lambda matrix, seed: fit_year(matrix, Recipe(seed=seed)).labels,
    "paper": lambda matrix, seed: fit_year(matrix, Recipe("paper", seed=seed)).labels,
    "louvain": louvain,
}


def mean_scores(scores: list[Scores]) -> Scores:
    return Scores(*np.mean([astuple(each) for each in scores], axis=0))


def print_scores(name: str, matrices: dict[int, list[TradeMatrix]], per_item: bool) -> None:
    scores = {item: score_item(METHODS[name], years) for item, years in matrices.items()}
    if per_item:
        for item, each in scores.items():
            print(ROW.format(f"{name}, item {item}", *astuple(each)))
    print(ROW.format(name, *astuple(mean_scores(list(scores.values())))), flush=True)


def print_confidence(matrices: dict[int, list[TradeMatrix]]) -> None:
    """How often the default recipe's countries move in the next year, by their confidence."""
    outcomes = [
        stays_put(earlier, later)
        for years in matrices.values()
        for earlier, later in pairwise(fit_year(matrix, Recipe()) for matrix in years)
    ]
    confidence, stayed = np.hstack(outcomes)
    bands = np.digitize(confidence, CONFIDENCE_BANDS[1:-1])
    print("\n| confidence | countries | move next year |\n|---|---|---|")
    for band, (low, high) in enumerate(pairwise(CONFIDENCE_BANDS)):
        inside = bands == band
        print(f"| {low} to {high} | {inside.mean():.0%} | {1 - stayed[inside].mean():.0%} |")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("flows", type=Path)
    parser.add_argument("--items", choices=ITEM_SETS, default="main")
    parser.add_argument("--methods", choices=METHODS, nargs="+", default=list(METHODS))
    parser.add_argument("--per-item", action="store_true")
    arguments = parser.parse_args()

    matrices = read_matrices(arguments.flows, ITEM_SETS[arguments.items](arguments.flows))
    print("Items:", *matrices)
    print(f"\n{HEADER}\n{'|---' * (HEADER.count('|') - 1)}|")
    for name in arguments.methods:
        print_scores(name, matrices, arguments.per_item)
    if "default" in arguments.methods:
        print_confidence(matrices)


if __name__ == "__main__":
    main()
