"""The cluster stage: one item's matrices in, its fits out, and no warehouse between."""

import hashlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
from duckdb import DuckDBPyConnection

from krafty_lib.errors import KraftyError
from krafty_lib.method.arrays import one_thread
from krafty_lib.trade.matrix import METHOD_VERSION, Recipe, TradeMatrix
from krafty_lib.trade.results import CrossYearFit, ItemFit, PublishedIds, YearFit
from krafty_lib.warehouse.results import fits
from krafty_lib.warehouse.results.matrices import to_matrices
from krafty_lib.warehouse.results.routes import SettledItem


@dataclass(frozen=True, eq=False)
class ClusterJob:
    """`matrices` are all of the source's years, since a year's clusters remember the earlier ones.

    `years` are those to be published, and `outdated_years` those of them that aren't up to date.
    `compared_years` are the pairs that `krafty compare` has clustered jointly.
    """

    item_code: int
    recipe: Recipe
    matrices: tuple[TradeMatrix, ...]
    digests: Mapping[int, str]
    years: tuple[int, ...]
    outdated_years: tuple[int, ...]
    compared_years: tuple[tuple[int, int], ...]
    published_ids: PublishedIds
    first_id: int
    has_new_settings: bool
    is_new_method: bool

    @property
    def digest(self) -> str:
        """Equal for two jobs exactly when their fits would be."""
        inputs = {name: value for name, value in vars(self).items() if name != "matrices"}
        return hashlib.sha256(repr(inputs).encode()).hexdigest()


def read_job(
    con: DuckDBPyConnection,
    settled: SettledItem,
    recipe: Recipe,
    years: Sequence[int] | None,
    *,
    has_new_settings: bool = False,
) -> ClusterJob:
    code = settled.subject.code
    matrices = to_matrices(con, settled.routes)
    digests = _chain_digests(matrices, recipe)
    published = {} if has_new_settings else fits.fitted_digests(con, code)
    asked = tuple(year for year in digests if not years or year in years)
    return ClusterJob(
        code,
        recipe,
        tuple(matrices),
        digests,
        years=asked,
        outdated_years=tuple(year for year in asked if published.get(year) != digests[year]),
        compared_years=fits.compared_years(con, code),
        published_ids=fits.published_ids(con, code) if published else {},
        first_id=fits.first_free_id(con, code),
        has_new_settings=has_new_settings,
        is_new_method=bool(published) and fits.method_version(con, code) != METHOD_VERSION,
    )


def cluster(job: ClusterJob) -> ItemFit:
    with one_thread():
        years = _fit_years(job) if job.outdated_years else ()
        cross_years = tuple(_fit_compared_years(job))
    return ItemFit(
        job.item_code,
        years,
        job.digests,
        job.years,
        job.outdated_years,
        job.has_new_settings,
        job.is_new_method,
        cross_years,
    )


def _fit_years(job: ClusterJob) -> tuple[YearFit, ...]:
    # These load SciPy, which a refresh with nothing to fit can do without.
    from krafty_lib.trade.fit import fit_years
    from krafty_lib.trade.ids import take_over_ids

    fitted = list(fit_years(job.matrices, job.recipe))
    unchanged = set(job.years) - set(job.outdated_years)
    weights = np.concatenate([matrix.id_weights() for matrix in job.matrices])
    return take_over_ids(fitted, weights, job.published_ids, unchanged, job.first_id)


def _fit_compared_years(job: ClusterJob) -> Iterator[CrossYearFit]:
    for pair in job.compared_years:
        if set(pair) <= set(job.years) and not set(pair).isdisjoint(job.outdated_years):
            from krafty_lib.trade.across_years import fit_across_years

            # A pair whose years no longer have a trader in common can't be compared again.
            with suppress(KraftyError):
                yield from fit_across_years(job.matrices, pair, job.recipe)


def _chain_digests(matrices: Sequence[TradeMatrix], recipe: Recipe) -> dict[int, str]:
    """For each year, a digest of the method, the recipe, and the trade up to that year."""
    running, digests = hashlib.sha256(repr((METHOD_VERSION, recipe)).encode()), {}
    for matrix in matrices:
        running.update(repr((matrix.year, matrix.names)).encode())
        for array in (matrix.countries, matrix.exporters, matrix.importers, matrix.amounts):
            running.update(array.tobytes())
        digests[matrix.year] = running.hexdigest()
    return digests
