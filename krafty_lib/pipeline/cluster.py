"""The cluster stage: one item's matrices in, its fits out, and no warehouse between."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from duckdb import DuckDBPyConnection

from krafty_lib.trade.matrix import METHOD_VERSION, Recipe, TradeMatrix
from krafty_lib.trade.results import YearFit
from krafty_lib.warehouse import fits

if TYPE_CHECKING:
    from krafty_lib.pipeline.reconcile import SettledItem


@dataclass(frozen=True)
class ClusterJob:
    item_code: int
    recipe: Recipe
    years: tuple[int, ...]
    outdated: dict[str, TradeMatrix]
    has_new_settings: bool

    @property
    def digest(self) -> str:
        labels = (self.item_code, self.years, list(self.outdated), self.has_new_settings)
        return hashlib.sha256(repr(labels).encode()).hexdigest()


@dataclass(frozen=True)
class ItemFit:
    item_code: int
    years: tuple[int, ...]
    fitted: list[tuple[str, YearFit]]
    has_new_settings: bool
    is_new_method: bool = False

    @property
    def n_fitted(self) -> int:
        return len(self.fitted)


def read_job(
    con: DuckDBPyConnection,
    settled: "SettledItem",
    recipe: Recipe,
    years: Sequence[int] | None,
    *,
    has_new_settings: bool = False,
) -> ClusterJob:
    code = settled.subject.code
    names = dict(con.sql("select country_code, short_name from krafty_internal.areas").fetchall())
    year, exporter, importer, amount = (
        np.asarray(settled.routes[name])
        for name in ("year", "exporter_code", "importer_code", "amount")
    )
    asked = [each for each in np.unique(year[amount > 0]).tolist() if not years or each in years]
    published, outdated = {} if has_new_settings else fits.fitted_digests(con, code), {}
    for each in asked:
        rows = (year == each) & (amount > 0)
        countries, ends = np.unique([exporter[rows], importer[rows]], return_inverse=True)
        named = tuple(names[country] for country in countries.tolist())
        labels = repr((METHOD_VERSION, recipe, each, named)).encode()
        digest = hashlib.sha256(labels + ends.tobytes() + amount[rows].tobytes()).hexdigest()
        if published.get(each) != digest:
            sellers, buyers = ends.reshape(2, -1)
            codes = countries.astype(np.int64)
            outdated[digest] = TradeMatrix(each, codes, named, sellers, buyers, amount[rows])
    return ClusterJob(code, recipe, tuple(asked), outdated, has_new_settings)


def cluster(job: ClusterJob) -> ItemFit:
    from krafty_lib.trade.fit import fit_year

    fitted = [(digest, fit_year(matrix, job.recipe)) for digest, matrix in job.outdated.items()]
    return ItemFit(job.item_code, job.years, fitted, job.has_new_settings)
