"""Reads what the cluster stage needs of one item, just before its turn.

All items' routes at once would not fit in memory.
"""

from dataclasses import dataclass

from duckdb import DuckDBPyConnection

from krafty_lib.errors import KraftyError
from krafty_lib.pipeline.cluster import ClusterJob, read_job
from krafty_lib.pipeline.plan import OutdatedItem
from krafty_lib.warehouse.results.analyses import Analysis, Basis, published_basis
from krafty_lib.warehouse.results.routes import SettledItem, settle_item

_MEASURE_NAMES = {
    None: "flows",
    "quantity": "quantities",
    "value": "trade values",
    "tonnes": "tonnes",
    "heads": "head counts",
}


@dataclass(frozen=True)
class Prepared:
    item: OutdatedItem
    settled: SettledItem
    job: ClusterJob


@dataclass(frozen=True)
class Failure:
    """An item that keeps its old results, and is marked stale."""

    item: OutdatedItem
    reason: str


def prepare(con: DuckDBPyConnection, item: OutdatedItem) -> Prepared | Failure | None:
    """None for a new item that nobody named, and that has no flows under the settings."""
    wanted, previous = item.wanted, item.previous
    basis = published_basis(con, wanted.item_code)
    try:
        settled = settle_item(con, item.subject, wanted.measure, wanted.reported_by)
        if not set(settled.years).intersection(wanted.years or settled.years):
            raise KraftyError(f"The source has no {what_is_asked(wanted)} for {wanted.item}.")
    except KraftyError as error:
        # A request that can't be met is refused. A release that can't be used stops no other item.
        if item.has_new_choices or (item.is_named and basis is None):
            raise
        return Failure(item, str(error)) if previous else None

    has_new_settings = previous is not None and not (
        basis and _is_comparable(settled, basis) and previous.recipe == wanted.recipe
    )
    job = read_job(con, settled, wanted.recipe, wanted.years, has_new_settings=has_new_settings)
    return Prepared(item, settled, job)


def what_is_asked(wanted: Analysis) -> str:
    words = _MEASURE_NAMES[wanted.measure]
    if wanted.reported_by != "both":
        words += f" reported by {wanted.reported_by}s"
    return f"{words} in those years" if wanted.years else words


def _is_comparable(settled: SettledItem, basis: Basis) -> bool:
    return (settled.unit, settled.reported_by) == (basis.unit, basis.reported_by)
