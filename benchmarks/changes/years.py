"""Made-up next years whose truth is known, and a warehouse in which to fit and judge them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd
from duckdb import DuckDBPyConnection

from krafty_lib.method.arrays import Floats
from krafty_lib.trade.fit import fit_year
from krafty_lib.trade.matrix import Recipe
from krafty_lib.trade.results import Side
from krafty_lib.warehouse.fits import delete_fits, store_fits
from krafty_lib.warehouse.matrices import read_matrices

# Above every FAO country code, so that a code is a row number.
N_CODES = 400
TRIAL_ITEM = -999
FIRST_TRIAL_YEAR = 3000


@dataclass(frozen=True, eq=False)
class World:
    """One year: true tonnes by exporter and importer, and how they are reported.

    Exporters give the true figure. Importers give it times `mirror`, or nothing without one.
    """

    tonnes: Floats
    mirror: Floats | None = None
    silent: frozenset[int] = frozenset()

    @classmethod
    def read(cls, con: DuckDBPyConnection, item_code: int, year: int) -> Self:
        (matrix,) = read_matrices(con, item_code, [year])
        tonnes = np.zeros((N_CODES, N_CODES))
        tonnes[np.ix_(matrix.countries, matrix.countries)] = matrix.to_dense()
        heard = con.execute(
            "select country_code from krafty_internal.reporters where year = ?", [year]
        ).fetchall()
        return cls(tonnes, silent=frozenset(range(N_CODES)) - {code for (code,) in heard})

    def side(self, side: Side) -> Floats:
        """A view of the tonnes with that side's traders in rows."""
        return self.tonnes if side == "export" else self.tonnes.T

    def two_sided(self, rng: np.random.Generator) -> Self:
        """Importers report too: often twofold off, and on one route in ten not at all."""
        shape = self.tonnes.shape
        return replace(self, mirror=rng.lognormal(0, 0.5, shape) * (rng.random(shape) > 0.1))

    def noisy(self, rng: np.random.Generator) -> Self:
        return replace(self, tonnes=self.tonnes * rng.lognormal(0, 0.1, self.tonnes.shape))

    def without(self, reporters: Iterable[int]) -> Self:
        return replace(self, silent=self.silent | set(reporters))

    def with_routes(self, country: int, side: Side, tonnes: Floats) -> Self:
        changed = replace(self, tonnes=self.tonnes.copy())
        changed.side(side)[country] = tonnes
        changed.tonnes[country, country] = 0
        return changed

    def with_partners_of(self, country: int, donor: int, side: Side) -> Self:
        """The country trades as much as before, but with the donor's partners."""
        rows = self.side(side)
        partners = np.where(np.arange(N_CODES) == country, 0, rows[donor])
        return self.with_routes(country, side, partners * rows[country].sum() / partners.sum())

    def reports(self) -> pd.DataFrame:
        exporters, importers = np.nonzero(self.tonnes)
        true = self.tonnes[exporters, importers]
        mirrored = true * (np.nan if self.mirror is None else self.mirror[exporters, importers])
        silent = list(self.silent)
        return pd.DataFrame(
            {
                "exporter_code": exporters,
                "importer_code": importers,
                "exporter_tonnes": np.where(np.isin(exporters, silent), np.nan, true),
                "importer_tonnes": np.where(np.isin(importers, silent), np.nan, mirrored),
            }
        )


def judge(
    con: DuckDBPyConnection, first: World, next_years: Sequence[World], recipe: Recipe
) -> pd.DataFrame:
    """Fit them all, and compare each next year with the first. `trial` is its position."""
    _store_worlds(con, [first, *next_years])
    fits = [("", fit_year(matrix, recipe)) for matrix in read_matrices(con, TRIAL_ITEM)]
    store_fits(con, TRIAL_ITEM, fits, run_id=0)
    pairs = [[FIRST_TRIAL_YEAR, fit.year] for _, fit in fits[1:]]
    return con.execute(
        "select to_year - from_year - 1 as trial, * from krafty_internal.judge_countries(?, ?)",
        [TRIAL_ITEM, pairs],
    ).df()


def _store_worlds(con: DuckDBPyConnection, worlds: Sequence[World]) -> None:
    delete_fits(con, TRIAL_ITEM)
    con.execute(f"""
        delete from krafty_internal.reported_flows where item_code = {TRIAL_ITEM};
        delete from krafty_internal.reporters where year >= {FIRST_TRIAL_YEAR};
        delete from krafty_internal.catalogue where item_code = {TRIAL_ITEM};
        insert into krafty_internal.catalogue
            (item_code, item, has_tonnes, has_value, has_head_count)
        values ({TRIAL_ITEM}, 'Trial', true, false, false)
    """)
    years = dict(enumerate(worlds, start=FIRST_TRIAL_YEAR))
    flows = [
        world.reports().assign(item_code=TRIAL_ITEM, year=year) for year, world in years.items()
    ]
    reporters = [
        (code, year, True, world.mirror is not None)
        for year, world in years.items()
        for code in set(range(N_CODES)) - world.silent
    ]
    con.register("trial_flows", pd.concat(flows))
    con.register("trial_reporters", pd.DataFrame(reporters))
    con.execute("""
        insert into krafty_internal.reported_flows by name from trial_flows;
        insert into krafty_internal.reporters from trial_reporters
    """)
