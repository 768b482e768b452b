"""Score the trade recipes, and baselines beside them, on FAO's export reports for 2010 to 2023.

    python -m benchmarks.clusters.scoreboard FLOWS.parquet [--items main|tuning|held-out]

The file has a row per flow: item_code, year, exporter_code, importer_code and tonnes.
"""

import argparse
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path
from time import process_time

import numpy as np
from sklearn.metrics import roc_auc_score

from benchmarks.clusters.data import HELD_OUT_ITEMS, MAIN_ITEMS, TUNING_ITEMS, YEARS, read_matrices
from benchmarks.clusters.measures import Year, agreement, movers, score_years
from benchmarks.clusters.methods import METHODS
from benchmarks.clusters.trials import follow, with_noise
from krafty_lib.method.arrays import one_thread
from krafty_lib.trade.fit import fit_years
from krafty_lib.trade.matrix import Recipe, TradeMatrix
from krafty_lib.trade.results import YearFit

Item = Sequence[TradeMatrix]

ITEM_SETS = {"main": MAIN_ITEMS, "tuning": TUNING_ITEMS, "held-out": HELD_OUT_ITEMS}
COLUMNS = {
    "noise": "{noise:.3f}",
    "persistence": "{persistence:.3f}",
    "top 30": "{top_30:.3f}",
    "next-year fit": "{fit:.3f}",
    "by weight": "{fit_by_weight:.3f}",
    "moves": "{moves:.1f}",
    "undone": "{undone:.1%}",
    "planted": "{planted:.1%}",
    "hidden giants": "{hidden_giants:.1%}",
    "mean K": "{k:.1f}",
    "largest": "{largest:.0%}",
}
CONFIDENCE_BANDS = (0, 0.5, 0.75, 0.95, 1)


def score_method(
    name: str, items: Sequence[Item], n_switches: int, n_draws: int = 1
) -> dict[str, float]:
    scores, found = [], []
    for item in items:
        years, switches = follow(METHODS[name](item), item, n_switches)
        agreements = []
        for draw in range(n_draws):
            noisy, _ = follow(METHODS[name](item), [with_noise(matrix, draw) for matrix in item])
            agreements += map(agreement, years, noisy)
        scores.append(score_years(years) | {"noise": np.mean(agreements)})
        found += switches
    means = {key: float(np.mean([each[key] for each in scores])) for key in scores[0]}
    planted = float(np.mean(found)) if found else np.nan
    return means | {"undone": means["undone"] / means["checked"], "planted": planted}


def score_names(item: Item, fits: Sequence[YearFit]) -> dict[str, float]:
    scored = [(matrix, fit) for matrix, fit in zip(item, fits, strict=True) if fit.year in YEARS]
    by_year = []
    for matrix, fit in scored:
        flows, claims = matrix.to_dense(), [cluster.claim for cluster in fit.clusters]
        trade = (flows.sum(axis=0) + flows.sum(axis=1)) / 2
        tells = np.array([bool(c.place or c.partners or c.partner_place) for c in claims])
        is_named = np.isin(fit.countries, [code for claim in claims for code in claim.leaders])
        is_told = fit.fits_name & (tells[fit.labels] | is_named)
        by_year.append((trade @ fit.fits_name, trade @ is_told, fit.fits_name.mean()))
    names = [{cluster.id: cluster.name for cluster in fit.clusters} for _, fit in scored]
    kept = [old[id_] == new[id_] for old, new in pairwise(names) for id_ in old.keys() & new.keys()]
    true, told, countries = np.mean(by_year, axis=0)
    return {
        "Trade that its cluster's name is true of": true,
        'The same, if "and other exporters" counts for nobody': told,
        "Countries that it is true of": countries,
        "Continuing clusters that keep their name": float(np.mean(kept)),
        "Characters in a name": float(np.mean([len(n) for each in names for n in each.values()])),
    }


def moves_by_confidence(item: Item, fits: Sequence[YearFit]) -> list[tuple[float, bool]]:
    """Each country-year's confidence, and whether the country moved in the next year."""
    outcomes = []
    scored = [fit for fit in fits if fit.year in YEARS]
    for fit, (a, b) in zip(scored, pairwise(_scored(item, fits)), strict=False):
        moved, stayed_on = movers(a, b), np.isin(fit.countries, b.matrix.countries)
        is_mover = np.isin(fit.countries, list(moved))
        outcomes += zip(fit.confidence[stayed_on], is_mover[stayed_on], strict=True)
    return outcomes


def _scored(item: Item, fits: Sequence[YearFit]) -> list[Year]:
    years = zip(item, fits, strict=True)
    return [Year(matrix, fit.labels) for matrix, fit in years if matrix.year in YEARS]


def print_details(items: Sequence[Item]) -> None:
    started = process_time()
    fitted = [(item, list(fit_years(item, Recipe()))) for item in items]
    print(f"\nCPU ms a year: {1000 * (process_time() - started) / sum(map(len, items)):.1f}")
    details = [score_names(item, fits) for item, fits in fitted]
    for key in details[0]:
        print(f"{key}: {np.mean([each[key] for each in details]):.3f}")

    confidence, moved = np.vstack([moves_by_confidence(*each) for each in fitted]).T
    print(f"Area under the ROC curve of confidence: {roc_auc_score(moved, -confidence):.3f}")
    bands = np.digitize(confidence, CONFIDENCE_BANDS[1:-1])
    print("\n| confidence | countries | move next year |\n|---|---|---|")
    for band, (low, high) in enumerate(pairwise(CONFIDENCE_BANDS)):
        inside = bands == band
        print(f"| {low} to {high} | {inside.mean():.0%} | {moved[inside].mean():.1%} |")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("flows", type=Path)
    parser.add_argument("--items", choices=ITEM_SETS, default="main")
    parser.add_argument("--methods", choices=METHODS, nargs="*", default=list(METHODS))
    parser.add_argument("--switches", type=int, default=3, help="to plant in each item and year")
    parser.add_argument("--draws", type=int, default=1, help="of noise for each item")
    parser.add_argument("--details", action="store_true", help="speed, names and confidence")
    arguments = parser.parse_args()

    items = read_matrices(arguments.flows, ITEM_SETS[arguments.items])
    print("Items:", *items)
    print(f"\n| method | {' | '.join(COLUMNS)} |\n|---{'|---' * len(COLUMNS)}|")
    with one_thread():
        for name in arguments.methods:
            scores = score_method(name, list(items.values()), arguments.switches, arguments.draws)
            print(f"| {name} | {' | '.join(COLUMNS.values()).format(**scores)} |", flush=True)
        if arguments.details:
            print_details(list(items.values()))


if __name__ == "__main__":
    main()
