"""The stages of a comparison: which items can be compared, and the paper's cross-year analyses."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

from duckdb import DuckDBPyConnection

from krafty_lib.errors import KraftyError
from krafty_lib.pipeline.check import Checked, check
from krafty_lib.pipeline.publish import Run, publish
from krafty_lib.pipeline.reconcile import reconcile
from krafty_lib.text.periods import Period
from krafty_lib.trade.matrix import TradeMatrix
from krafty_lib.trade.results import CrossYearFit
from krafty_lib.warehouse.naming.lookup import (
    MOST_CANDIDATES_LISTED,
    find_analysed_item,
    list_candidates,
)
from krafty_lib.warehouse.publishing.swap import editing
from krafty_lib.warehouse.results import fits
from krafty_lib.warehouse.results.analyses import Analysis, next_run_id, stored_analyses
from krafty_lib.warehouse.results.matrices import read_matrices
from krafty_lib.warehouse.state.folder import StateFolder


def in_order(one: int | str, other: int | str) -> tuple[Period, Period]:
    earlier, later = sorted(map(Period.parse, (one, other)))
    if earlier.last >= later.first:
        raise KraftyError("Give two different years, or two periods that don't overlap.")
    return earlier, later


def items_to_compare(
    con: DuckDBPyConnection, items: Sequence[str], periods: tuple[Period, Period]
) -> list[Analysis]:
    """The named items, or else all that have both periods; raises unless they can be compared."""
    candidates = _named_or_all(con, items)
    obstacles = {analysis: _obstacle(con, analysis, periods) for analysis in candidates}
    ready = [analysis for analysis, obstacle in obstacles.items() if obstacle is None]
    if not ready or (items and len(ready) < len(candidates)):
        raise KraftyError(next(filter(None, obstacles.values())))
    return ready


def cluster_jointly(
    state: StateFolder,
    items: Sequence[str],
    periods: tuple[Period, Period],
    wait: float,
    flow_run_id: str | None = None,
) -> list[Analysis]:
    """Cluster the periods' last years jointly, and give the items. Needs the write lock.

    A refit deletes its item's joint clusters, so those that are stored are current, and if all are
    the warehouse isn't written.
    """
    with editing(state, wait) as edit:
        chosen = items_to_compare(edit.con, items, periods)
        due = [each for each in chosen if not _is_stored(edit.con, each, periods)]
        if due or edit.is_upgrade:
            matrices = [read_matrices(edit.con, each.item_code) for each in due]
            # Copying a large warehouse waits for the disk about as long as the clustering takes.
            with ThreadPoolExecutor(1) as copier:
                begun = copier.submit(edit.begin)
                found = [_fit(*pair, periods) for pair in zip(due, matrices, strict=True)]
            con = begun.result()
            if edit.is_upgrade:
                reconcile(con)
            for analysis, joint in zip(due, found, strict=True):
                fits.store_cross_year(con, analysis.item_code, joint)
            run = Run(next_run_id(con), "compare", n_items=len(due), flow_run_id=flow_run_id)
            # Only an upgrade changes what the data checks read.
            publish(edit, run, check(con) if edit.is_upgrade else Checked({}))
    return chosen


def _is_stored(con: DuckDBPyConnection, analysis: Analysis, periods: tuple[Period, Period]) -> bool:
    query = (
        "from krafty_internal.fit_cross_years where item_code = ? and from_year = ? and to_year = ?"
    )
    return bool(
        con.execute(query, [analysis.item_code, periods[0].last, periods[1].last]).fetchall()
    )


def _fit(
    analysis: Analysis, matrices: Sequence[TradeMatrix], periods: tuple[Period, Period]
) -> list[CrossYearFit]:
    from krafty_lib.method.arrays import one_thread
    from krafty_lib.trade.across_years import fit_across_years

    years = periods[0].last, periods[1].last
    with one_thread():
        return fit_across_years(matrices, years, analysis.recipe)


def _named_or_all(con: DuckDBPyConnection, items: Sequence[str]) -> list[Analysis]:
    stored = stored_analyses(con)
    if items:
        return list(dict.fromkeys(stored[find_analysed_item(con, text)] for text in items))
    if not stored:
        raise KraftyError("No item is clustered yet. Run `krafty refresh` first.")
    if len(stored) > MOST_CANDIDATES_LISTED:
        names = {code: analysis.item for code, analysis in stored.items()}
        raise KraftyError(f"Choose among {len(names)} items with --item:{list_candidates(names)}")
    return list(stored.values())


def _obstacle(
    con: DuckDBPyConnection, analysis: Analysis, periods: tuple[Period, Period]
) -> str | None:
    code = analysis.item_code
    query = "select year from krafty_internal.settled_years where item_code = ? order by year"
    traded = [year for (year,) in con.execute(query, [code]).fetchall()]
    if not traded:
        return f"{analysis.item} has no clusters yet. Run `krafty refresh` first."
    if absent := [year for period in periods for year in period.years if year not in traded]:
        return (
            f"The source has no trade in {analysis.item} for {absent[0]}; "
            f"it runs from {traded[0]} to {traded[-1]}."
        )
    fitted = fits.fitted_digests(con, code)
    if missing := ",".join(str(period.last) for period in periods if period.last not in fitted):
        return (
            f"{analysis.item} isn't clustered for {missing}. "
            f"Add it with `krafty refresh --item {code} --years {missing}`."
        )
    return None
