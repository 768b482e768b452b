"""The store stage: each item's routes, fits and settings replace its old ones together."""

from collections.abc import Sequence
from dataclasses import dataclass

import duckdb
from duckdb import DuckDBPyConnection

from krafty_lib.errors import explain, is_interrupt
from krafty_lib.pipeline.cluster import ItemFit
from krafty_lib.pipeline.prepare import Failure, Prepared
from krafty_lib.warehouse import analyses
from krafty_lib.warehouse.fits import store_fit
from krafty_lib.warehouse.routes import store_routes
from krafty_lib.warehouse.subjects import remember

# Faults in one item's results. A full disk or an interrupt ends the whole refresh instead.
_ITEM_FAULTS = (duckdb.DataError, duckdb.IntegrityError, duckdb.InvalidInputException)


@dataclass(frozen=True)
class Clustered:
    prepared: Prepared
    fit: ItemFit
    is_resumed: bool


@dataclass(frozen=True)
class Updated:
    item_code: int
    n_fitted: int
    is_resumed: bool
    is_new_method: bool
    fall: str | None


@dataclass(frozen=True)
class Stored:
    updated: tuple[Updated, ...]
    failures: tuple[Failure, ...]


def store(con: DuckDBPyConnection, outcomes: Sequence[Clustered | Failure], run_id: int) -> Stored:
    results = [
        _replace(con, each, run_id) if isinstance(each, Clustered) else each for each in outcomes
    ]
    failures = tuple(result for result in results if isinstance(result, Failure))
    for failure in failures:
        if failure.item.previous is None:
            remember(con, failure.item.subject)
        analyses.save_failure(con, failure.item.wanted, run_id, failure.reason)
    return Stored(tuple(result for result in results if isinstance(result, Updated)), failures)


def _replace(con: DuckDBPyConnection, clustered: Clustered, run_id: int) -> Updated | Failure:
    prepared, fit = clustered.prepared, clustered.fit
    item = prepared.item
    con.begin()
    try:
        store_fit(con, fit, run_id)
        store_routes(con, prepared.settled)
        analyses.save_current(con, item.wanted, run_id, item.inputs_digest)
    except _ITEM_FAULTS as error:
        if is_interrupt(error):
            raise
        con.rollback()
        return Failure(item, f"Storing its clusters failed. {explain(error)}")
    con.commit()
    return Updated(
        item.wanted.item_code, fit.n_fitted, clustered.is_resumed, fit.is_new_method, prepared.fall
    )
