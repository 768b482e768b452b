"""The store stage: each item's routes, fits and settings take the place of its old ones."""

from collections.abc import Sequence
from dataclasses import dataclass

from duckdb import DuckDBPyConnection

from krafty_lib.pipeline.prepare import Failure, Prepared
from krafty_lib.trade.results import ItemFit
from krafty_lib.warehouse.results import analyses
from krafty_lib.warehouse.results.fits import store_fit
from krafty_lib.warehouse.results.routes import store_routes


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


@dataclass(frozen=True)
class Stored:
    updated: tuple[Updated, ...]
    failures: tuple[Failure, ...]


def store(con: DuckDBPyConnection, outcomes: Sequence[Clustered | Failure], run_id: int) -> Stored:
    """The caller holds a transaction, which also covers the items' changes."""
    failures = tuple(each for each in outcomes if isinstance(each, Failure))
    for failure in failures:
        analyses.save_failure(con, failure.item.wanted, run_id, failure.reason)
    updated = (_replace(con, each, run_id) for each in outcomes if isinstance(each, Clustered))
    return Stored(tuple(updated), failures)


def _replace(con: DuckDBPyConnection, clustered: Clustered, run_id: int) -> Updated:
    prepared, fit = clustered.prepared, clustered.fit
    store_fit(con, fit, run_id)
    store_routes(con, prepared.settled)
    analyses.save_current(con, prepared.item.wanted, run_id, prepared.item.inputs_digest)
    return Updated(fit.item_code, fit.n_fitted, clustered.is_resumed, fit.is_new_method)
