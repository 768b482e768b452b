"""Score the trade recipes, and Louvain beside them, on FAO's export reports for 2010 to 2023.

    python -m benchmarks.clusters.scoreboard FLOWS.parquet [--items main|tuning|held-out]

The file has a row per flow: item_code, year, exporter_code, importer_code and tonnes.
"""

import argparse
from collections.abc import Iterable, Sequence
from itertools import pairwise
from pathlib import Path
from time import process_time

import numpy as np

from benchmarks.clusters.data import MAIN_ITEMS, YEARS, held_out_items, read_matrices, tuning_items
from benchmarks.clusters.measures import Year, agreement, movers, score_years
from benchmarks.clusters.methods import METHODS
from benchmarks.clusters.trials import follow, with_noise
from krafty_lib.method.arrays import one_thread
from krafty_lib.trade.fit import fit_years
from krafty_lib.trade.matrix import Recipe, TradeMatrix
from krafty_lib.trade.results import Precedent, YearFit

Item = Sequence[TradeMatrix]

ITEM_SETS = {"main": lambda _: list(MAIN_ITEMS), "tuning": tuning_items, "held-out": held_out_items}
COLUMNS = {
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
CONFIDENCE_BANDS = (0, 0.4, 0.6, 0.8, 0.95, 1)


def score_method(name: str, items: Iterable[Item], n_switches: int) -> dict[str, float]:
    followed = [follow(METHODS[name](item), item, n_switches) for item in items]
    scores = [score_years(years) for years, _ in followed]
    means = {key: float(np.mean([each[key] for each in scores])) for key in scores[0]}
    found = [is_found for _, switches in followed for is_found in switches]
    planted = float(np.mean(found)) if found else np.nan
    return means | {"undone": means["undone"] / means["checked"], "planted": planted}


def score_revision(item: Item, published: Sequence[YearFit]) -> dict[str, float]:
    """After a release that multiplies every flow by noise."""
    noisy = list(map(with_noise, item))
    revised = list(fit_years(noisy, Recipe(), {fit.year: _as_precedent(fit) for fit in published}))
    afresh = list(fit_years(noisy, Recipe()))

    def mean_agreement(fits: Sequence[YearFit]) -> float:
        return float(np.mean(list(map(agreement, _scored(item, published), _scored(item, fits)))))

    pairs = [(a, b) for a, b in zip(published, revised, strict=True) if a.year in YEARS]
    return {
        "ARI of a revised warehouse with what it had published": mean_agreement(revised),
        "ARI of a new warehouse with that": mean_agreement(afresh),
        "Countries that keep their cluster's id in the revision": float(
            np.mean([np.mean(a.ids == b.ids) for a, b in pairs])
        ),
    }


def score_names(fits: Sequence[YearFit]) -> dict[str, float]:
    fits = [fit for fit in fits if fit.year in YEARS]
    fits_name = np.concatenate([fit.fits_name for fit in fits])
    is_mixed = np.concatenate(
        [np.take([each.claim.is_mixed for each in fit.clusters], fit.labels) for fit in fits]
    )
    kept = [
        old.name == new.name
        for earlier, later in pairwise(fits)
        for old in earlier.clusters
        for new in later.clusters
        if old.id == new.id
    ]
    return {
        "Countries in a mixed cluster": float(is_mixed.mean()),
        "Other countries that their cluster's name fits": float(fits_name[~is_mixed].mean()),
        "Continuing clusters that keep their name": float(np.mean(kept)),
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


def _as_precedent(fit: YearFit) -> Precedent:
    ids = dict(zip(fit.countries.tolist(), fit.ids.tolist(), strict=True))
    return Precedent(ids, {cluster.id: cluster.claim for cluster in fit.clusters})


def _scored(item: Item, fits: Sequence[YearFit]) -> list[Year]:
    years = zip(item, fits, strict=True)
    return [Year(matrix, fit.labels) for matrix, fit in years if matrix.year in YEARS]


def print_details(items: Sequence[Item]) -> None:
    started = process_time()
    fitted = [(item, list(fit_years(item, Recipe()))) for item in items]
    print(f"\nCPU ms a year: {1000 * (process_time() - started) / sum(map(len, items)):.1f}")
    details = [score_names(fits) | score_revision(item, fits) for item, fits in fitted]
    for key in details[0]:
        print(f"{key}: {np.mean([each[key] for each in details]):.3f}")

    confidence, moved = np.vstack([moves_by_confidence(*each) for each in fitted]).T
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
    parser.add_argument("--details", action="store_true", help="names, revisions and confidence")
    arguments = parser.parse_args()

    items = read_matrices(arguments.flows, ITEM_SETS[arguments.items](arguments.flows))
    print("Items:", *items)
    print(f"\n| method | {' | '.join(COLUMNS)} |\n|---{'|---' * len(COLUMNS)}|")
    with one_thread():
        for name in arguments.methods:
            scores = score_method(name, items.values(), arguments.switches)
            print(f"| {name} | {' | '.join(COLUMNS.values()).format(**scores)} |", flush=True)
        if arguments.details:
            print_details(list(items.values()))


if __name__ == "__main__":
    main()
