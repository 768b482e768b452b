"""Measures how often verdicts raise a false alarm, and how often they catch a real move.

    python -m benchmarks.changes.verdicts [--recipe paper] [--years 2012 2016 2021]

Every trial starts from a year of the bundled sample and goes through the real recipe and SQL.
"""

import argparse
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
from duckdb import DuckDBPyConnection

from benchmarks.changes.years import World, judge
from krafty_lib.fao.sources import SourceRequest, obtain
from krafty_lib.trade.matrix import Recipe
from krafty_lib.trade.results import Side
from krafty_lib.warehouse.connection import open_for_writing
from krafty_lib.warehouse.load import load

ITEMS = (1058, 15)
YEARS = (2012, 2016, 2021)
SIDES: tuple[Side, ...] = ("export", "import")
N_DRAWS = 5
# A sizeable trader has this share of the world's trade on its main side.
SIZEABLE = 0.005
# Clearly different traders have less than this share of their partners in common.
DIFFERENT = 0.2


@dataclass(frozen=True)
class Trial:
    con: DuckDBPyConnection
    world: World
    recipe: Recipe
    rng: np.random.Generator

    def noise(self) -> pd.DataFrame:
        """Every country, after 10% noise on every route."""
        return self._judge([self.world.noisy(self.rng) for _ in range(N_DRAWS)])

    def silence(self) -> pd.DataFrame:
        """Every country, when a top exporter and one country in ten stop reporting."""
        exports = self.world.tonnes.sum(axis=1)
        lapses = [
            [giant, *np.flatnonzero(self.rng.random(len(exports)) < 0.1)]
            for giant in np.argsort(-exports)[:N_DRAWS]
        ]
        return self._judge([self.world.without(lapse).noisy(self.rng) for lapse in lapses])

    def switches(self, side: Side) -> pd.DataFrame:
        """Each sizeable trader, with the partners of a clearly different one of another cluster."""
        clusters = self._judge([self.world]).set_index("country_code")["from_cluster_id"]
        rows = self.world.side(side)
        traders = self._sizeable(side)
        shares = {code: rows[code] / rows[code].sum() for code in traders}
        planted = {}
        for code in traders:
            donors = [
                donor
                for donor in traders
                if clusters[donor] != clusters[code]
                and np.minimum(shares[code], shares[donor]).sum() < DIFFERENT
            ]
            if donors:
                planted[code] = self.world.with_partners_of(code, self.rng.choice(donors), side)
        return self._judge_own(planted)

    def collapses(self, side: Side) -> pd.DataFrame:
        """Each of the largest traders, left with a thousandth of its trade."""
        rows = self.world.side(side)
        return self._judge_own(
            {
                code: self.world.with_routes(code, side, rows[code] / 1000)
                for code in self._sizeable(side)[:N_DRAWS]
            }
        )

    def _sizeable(self, side: Side) -> list[int]:
        """The largest first."""
        sizes = self.world.side(side).sum(axis=1)
        is_main_side = sizes > self.world.side(side).sum(axis=0)
        codes = np.flatnonzero(is_main_side & (sizes >= SIZEABLE * sizes.sum()))
        return sorted(codes.tolist(), key=lambda code: -sizes[code])

    def _judge(self, next_years: list[World]) -> pd.DataFrame:
        return judge(self.con, self.world, next_years, self.recipe)

    def _judge_own(self, planted: dict[int, World]) -> pd.DataFrame:
        verdicts = self._judge([world.noisy(self.rng) for world in planted.values()])
        return verdicts[verdicts["country_code"] == np.take(list(planted), verdicts["trial"])]


def undo_real_moves(
    con: DuckDBPyConnection, item_code: int, year: int, recipe: Recipe
) -> pd.DataFrame:
    """The year's real moves. `is_own`: refitted with its old trade, the country is elsewhere."""
    before, after = World.read(con, item_code, year - 1), World.read(con, item_code, year)
    moves = judge(con, before, [after], recipe).query("change == 'moved'")
    codes = moves["country_code"].tolist()
    if not codes:
        return moves
    undone = [
        after.with_routes(code, "export", before.tonnes[code]).with_routes(
            code, "import", before.tonnes[:, code]
        )
        for code in codes
    ]
    refits = judge(con, after, [World(world.tonnes) for world in undone], recipe)
    own = refits[refits["country_code"] == np.take(codes, refits["trial"])].sort_values("trial")
    return moves.assign(is_own=(own["change"] != "stayed").to_numpy())


def run_trials(con: DuckDBPyConnection, years: list[int], recipe: Recipe) -> Iterator[pd.DataFrame]:
    rng = np.random.default_rng(0)
    for item_code in ITEMS:
        for year in years:
            real = World.read(con, item_code, year)
            for reports, world in ("exporters", real), ("both sides", real.two_sided(rng)):
                trial = Trial(con, world, recipe, rng)
                tests = {"noise": trial.noise(), "silence": trial.silence()}
                for side in SIDES:
                    tests[f"{side} switch"] = trial.switches(side)
                    tests[f"{side} collapse"] = trial.collapses(side)
                for test, verdicts in tests.items():
                    yield verdicts.assign(test=test, reports=reports, item=item_code, year=year)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--recipe", choices=["default", "paper"], default="default")
    parser.add_argument("--years", type=int, nargs="+", default=list(YEARS))
    options = parser.parse_args()
    recipe = Recipe(options.recipe)
    with tempfile.TemporaryDirectory() as folder, open_for_writing(Path(folder, "w.duckdb")) as con:
        load(con, obtain(SourceRequest("sample")))
        trials = pd.concat(run_trials(con, options.years, recipe))
        real = pd.concat(
            undo_real_moves(con, item, year, recipe) for item in ITEMS for year in options.years
        )
    trials["moved"] = trials["change"] == "moved"
    trials["confirmed"] = trials["moved"] & (trials["verdict"] == "confirmed")
    rates = trials.groupby(["test", "reports"]).agg(
        countries=("moved", "size"),
        moved=("moved", "mean"),
        n_confirmed=("confirmed", "sum"),
        confirmed=("confirmed", "mean"),
    )
    print(rates.to_string(float_format="{:.1%}".format))
    switches = trials[trials["test"].str.endswith("switch")]
    by_year = switches.pivot_table("confirmed", ["item", "year"], "reports")
    print(f"Switches confirmed:\n{by_year.to_string(float_format='{:.1%}'.format)}")
    agreement = real.groupby("verdict").agg(moves=("is_own", "size"), own=("is_own", "mean"))
    print(agreement.to_string(float_format="{:.0%}".format))


if __name__ == "__main__":
    main()
