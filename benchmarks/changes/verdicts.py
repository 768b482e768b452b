"""Measures false alarms and detection of verdicts and shocks, where the truth is known.

    python -m benchmarks.changes.verdicts [--recipe paper] [--years 2012 2016 2021]

Each trial repeats a year of the bundled sample with 10% noise on every route. In its last year
nothing else changes, or some countries go silent, or a change is planted.
"""

import argparse
import tempfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from pathlib import Path

import numpy as np

from benchmarks.changes.made_sources import MadeSource, Routes, analyse
from krafty_lib.ingest.sources import SourceRequest, obtain
from krafty_lib.method.arrays import Floats
from krafty_lib.trade.matrix import Recipe
from krafty_lib.warehouse.loading.sources import load
from krafty_lib.warehouse.opening import open_for_writing

ITEMS = (1058, 15)
YEARS = (2012, 2016, 2021)
# Above every FAO country code, so that a code is a row number.
N_CODES = 400
N_YEARS, FIRST_YEAR, FIRST_ITEM = 5, 2012, 9000
# A sizeable trader has this share of the world's trade on its main side.
SIZEABLE = 0.005
# Clearly different traders have less than this share of their partners in common.
DIFFERENT = 0.2
# Changes planted in one trial, and the trials of each kind.
N_PLANTED, N_TRIALS = 3, 2


@dataclass(frozen=True, eq=False)
class Trial:
    """`tonnes` is the last year's truth. With none `planted`, every country counts as a case."""

    kind: str
    tonnes: Floats
    planted: tuple[int, ...] = ()
    silent: frozenset[int] = frozenset()


def sample_years(folder: Path, years: list[int]) -> dict[tuple[int, int], Floats]:
    """Tonnes by exporter and importer, for each item and year."""
    query = "select exporter_code, importer_code, tonnes from trade_flows"
    found = {}
    with open_for_writing(folder / "sample.duckdb") as con:
        load(con, obtain(SourceRequest("sample")))
        for key in product(ITEMS, years):
            routes = con.execute(f"{query} where item_code = ? and year = ? and tonnes > 0", key)
            exporters, importers, tonnes = routes.fetchnumpy().values()
            found[key] = np.zeros((N_CODES, N_CODES))
            found[key][exporters, importers] = tonnes
    return found


def null_trials(tonnes: Floats, rng: np.random.Generator) -> Iterator[Trial]:
    for giant in np.argsort(-tonnes.sum(axis=1))[:N_TRIALS].tolist():
        yield Trial("noise alone", tonnes)
        lapsed = np.flatnonzero(rng.random(N_CODES) < 0.1).tolist()
        yield Trial("a giant and one in ten go silent", tonnes, silent=frozenset({giant, *lapsed}))


def planted_trials(tonnes: Floats, rng: np.random.Generator) -> Iterator[Trial]:
    for side, turn in ("exporter", np.asarray), ("importer", np.transpose):
        rows = turn(tonnes)
        sizes = rows.sum(axis=1)
        traders = np.flatnonzero((sizes > rows.sum(axis=0)) & (sizes >= SIZEABLE * sizes.sum()))
        shares = rows[traders] / sizes[traders, None]
        differ = np.minimum(shares[:, None], shares).sum(axis=2) < DIFFERENT
        for chosen in rng.permutation(len(traders))[: N_TRIALS * N_PLANTED].reshape(N_TRIALS, -1):
            switched, collapsed = rows.copy(), rows.copy()
            able = chosen[differ[chosen].any(axis=1)]
            for own in able:
                donor = rng.choice(np.flatnonzero(differ[own]))
                switched[traders[own]] = shares[donor] * sizes[traders[own]]
            np.fill_diagonal(switched, 0)
            collapsed[traders[chosen]] /= 30
            yield Trial(f"an {side} switches", turn(switched), tuple(traders[able].tolist()))
            yield Trial(f"an {side} collapses", turn(collapsed), tuple(traders[chosen].tolist()))


def run_trials(
    folder: Path,
    tonnes: Floats,
    trials: list[Trial],
    recipe: Recipe,
    rng: np.random.Generator,
    *,
    is_two_sided: bool,
) -> dict[str, Counter[str]]:
    """For each kind of trial: its cases, and how many moved, are pending and are shocks."""
    # Importers are often twofold off, and on one route in ten don't report at all.
    mirror = rng.lognormal(0, 0.5, tonnes.shape) * (rng.random(tonnes.shape) > 0.1) * is_two_sided

    def reported(truth: Floats) -> Routes:
        noisy = truth * rng.lognormal(0, 0.1, truth.shape)
        routes = map(tuple, np.argwhere(noisy).tolist())
        return {route: (noisy[route], noisy[route] * mirror[route] or None) for route in routes}

    # Silence belongs to a year of the source, so each has years of its own.
    silences = list(dict.fromkeys(trial.silent for trial in trials))
    last_years = {silent: FIRST_YEAR + N_YEARS * n - 1 for n, silent in enumerate(silences, 1)}
    items = {
        code: {
            last_years[trial.silent] - age: reported(tonnes if age else trial.tonnes)
            for age in range(N_YEARS)
        }
        for code, trial in enumerate(trials, FIRST_ITEM)
    }
    counts = {trial.kind: Counter[str]() for trial in trials}
    with open_for_writing(folder / "trials.duckdb") as con:
        MadeSource(items, {year: silent for silent, year in last_years.items()}).load(con, folder)
        analyse(con, items, recipe)
        for code, trial in enumerate(trials, FIRST_ITEM):
            found = con.execute(_OUTCOMES, [code, last_years[trial.silent], trial.planted])
            counts[trial.kind].update(dict(zip(_MEASURES, found.fetchall()[0], strict=True)))
    return counts


_MEASURES = ("cases", "moved", "pending", "shocks")
_OUTCOMES = """
    with shocked as (select country_code from trade_shocks where item_code = $1 and year = $2)
    select
        count(*),
        count(*) filter (change <> 'stayed'),
        count(*) filter (verdict in ('pending', 'confirmed')),
        count(*) filter (country_code in (from shocked))
    from country_changes
    where item_code = $1 and to_year = $2 and ($3::int[] = [] or list_contains($3, country_code))
"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--recipe", choices=["default", "paper"], default="default")
    parser.add_argument("--years", type=int, nargs="+", default=list(YEARS))
    options = parser.parse_args()
    rng, totals = np.random.default_rng(0), dict[tuple[str, str], Counter[str]]()
    with tempfile.TemporaryDirectory() as folder:
        worlds = sample_years(Path(folder), options.years)
    for tonnes, reports in product(worlds.values(), ("exporters", "both sides")):
        trials = [*null_trials(tonnes, rng), *planted_trials(tonnes, rng)]
        with tempfile.TemporaryDirectory() as folder:
            recipe, is_two_sided = Recipe(options.recipe), reports == "both sides"
            counts = run_trials(
                Path(folder), tonnes, trials, recipe, rng, is_two_sided=is_two_sided
            )
        for kind, counted in counts.items():
            totals.setdefault((kind, reports), Counter()).update(counted)
    print(f"{'last year':34}{'reports':12}", *(f"{measure:>9}" for measure in _MEASURES))
    for (kind, reports), counted in sorted(totals.items()):
        print(f"{kind:34}{reports:12}", *(f"{counted[measure]:9,}" for measure in _MEASURES))


if __name__ == "__main__":
    main()
