"""Reads what the cluster stage needs of one item, just before its turn.

All items' routes at once would not fit in memory.
"""

from dataclasses import dataclass, replace

from duckdb import DuckDBPyConnection

from krafty_lib.errors import KraftyError
from krafty_lib.pipeline.cluster import ClusterJob, read_job
from krafty_lib.pipeline.guard import Fall, find_fall
from krafty_lib.pipeline.plan import OutdatedItem
from krafty_lib.pipeline.reconcile import SettledItem, settle_item
from krafty_lib.warehouse.analyses import Analysis, published_basis


@dataclass(frozen=True)
class Prepared:
    """`fall` says what the item has less of than in the release before."""

    item: OutdatedItem
    settled: SettledItem
    job: ClusterJob
    fall: str | None


@dataclass(frozen=True)
class Failure:
    """An item that keeps its old results, and is marked stale."""

    item: OutdatedItem
    reason: str


def prepare(con: DuckDBPyConnection, item: OutdatedItem) -> Prepared | Failure | None:
    """None for an item that nobody named, and that has no flows under the settings."""
    wanted, previous = item.wanted, item.previous
    settled = settle_item(con, item.subject, wanted.measure, wanted.reported_by)
    basis = published_basis(con, wanted.item_code)
    has_new_choices = previous is not None and _choices(previous) != _choices(wanted)
    is_comparable = basis and (basis.unit, basis.reported_by) == (settled.unit, wanted.reported_by)
    has_new_settings = previous is not None and not (
        is_comparable and previous.recipe == wanted.recipe
    )
    job = read_job(con, settled, wanted.recipe, wanted.years, has_new_settings=has_new_settings)

    if not job.years:
        reason = f"The source has no {what_is_asked(wanted)} for {wanted.item}."
        if has_new_choices or (item.is_named and basis is None):
            raise KraftyError(reason)
        return previous and Failure(item, f"{reason} `krafty drop {wanted.item_code}` removes it.")
    if basis is None or basis.is_of_held_source:
        return Prepared(item, settled, job, fall=None)

    if is_comparable:
        fall = find_fall(con, settled)
    else:
        is_unasked = not has_new_choices and basis.unit != settled.unit
        fall = Fall(f"lost its figures in {basis.unit}", looks_broken=True) if is_unasked else None
    if fall and fall.looks_broken and not (item.may_shrink or basis.may_shrink):
        return Failure(
            item,
            f"In the new data it {fall.description}, which looks like a broken file. "
            "If that is right, add --allow-shrink.",
        )
    return Prepared(item, settled, job, fall and f"{wanted.item} {fall.description}.")


def what_is_asked(wanted: Analysis) -> str:
    words = {"value": "trade values", "quantity": "quantities", None: "flows"}[wanted.measure]
    if wanted.reported_by != "both":
        words += f" reported by {wanted.reported_by}s"
    return f"{words} in those years" if wanted.years else words


def _choices(analysis: Analysis) -> Analysis:
    return replace(analysis, years=None)
