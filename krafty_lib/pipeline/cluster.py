"""The cluster stage: one item's matrices in, its fits out, and no warehouse between."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from duckdb import DuckDBPyConnection

from krafty_lib.method.arrays import one_thread
from krafty_lib.trade.matrix import METHOD_VERSION, Recipe, TradeMatrix
from krafty_lib.trade.results import ItemFit, Precedent
from krafty_lib.warehouse import fits, precedents
from krafty_lib.warehouse.matrices import to_matrices
from krafty_lib.warehouse.routes import SettledItem


@dataclass(frozen=True, eq=False)
class ClusterJob:
    """`matrices` are all of the source's years, since a year's clusters remember the earlier ones.

    `years` are those to be published, and `outdated_years` those of them that aren't up to date.
    """

    item_code: int
    recipe: Recipe
    matrices: tuple[TradeMatrix, ...]
    digests: Mapping[int, str]
    years: tuple[int, ...]
    outdated_years: tuple[int, ...]
    precedents: Mapping[int, Precedent]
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
    known = precedents.read_precedents(con, code, digests) if published else {}
    asked = tuple(year for year in digests if not years or year in years)
    return ClusterJob(
        code,
        recipe,
        tuple(matrices),
        digests,
        years=asked,
        outdated_years=tuple(year for year in asked if published.get(year) != digests[year]),
        precedents=known,
        first_id=precedents.first_free_id(con, code),
        has_new_settings=has_new_settings,
        is_new_method=bool(published and not known),
    )


def cluster(job: ClusterJob) -> ItemFit:
    from krafty_lib.trade.fit import fit_years

    years = fit_years(job.matrices, job.recipe, job.precedents, job.first_id)
    with one_thread():
        fitted = tuple(years) if job.outdated_years else ()
    return ItemFit(
        job.item_code,
        fitted,
        job.digests,
        job.years,
        job.outdated_years,
        job.has_new_settings,
        job.is_new_method,
    )


def _chain_digests(matrices: Sequence[TradeMatrix], recipe: Recipe) -> dict[int, str]:
    """For each year, a digest of the method, the recipe, and the trade up to that year."""
    running, digests = hashlib.sha256(repr((METHOD_VERSION, recipe)).encode()), {}
    for matrix in matrices:
        running.update(repr((matrix.year, matrix.names)).encode())
        for array in (matrix.countries, matrix.exporters, matrix.importers, matrix.amounts):
            running.update(array.tobytes())
        digests[matrix.year] = running.hexdigest()
    return digests
