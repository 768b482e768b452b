"""Brings outdated items up to date, fitting only the years whose inputs changed."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial

import duckdb

from krafty_lib.errors import KraftyError, explain
from krafty_lib.pipeline.finished_fits import FinishedFits
from krafty_lib.pipeline.fit_queue import FitQueue
from krafty_lib.pipeline.fitting import FitFailure, FitResult, Order, Workers
from krafty_lib.pipeline.plan import OutdatedItem, Plan
from krafty_lib.pipeline.run import Run
from krafty_lib.progress import progress
from krafty_lib.trade.results import YearFit
from krafty_lib.warehouse import analyses, fits
from krafty_lib.warehouse.changes import rebuild_changes
from krafty_lib.warehouse.matrices import read_matrices

# Faults in one item's results. A full disk or an interrupt ends the whole refresh instead.
_ITEM_FAULTS = (duckdb.DataError, duckdb.IntegrityError, duckdb.InvalidInputException)


def update_items(run: Run, plan: Plan, workers: Workers, finished: FinishedFits) -> None:
    items, queue = plan.outdated, FitQueue(workers, finished, plan.n_item_years)
    title = items[0].wanted.item if len(items) == 1 else f"{len(items)} items"
    run.edit.begin()
    with progress(f"Clustering {title}", len(items)) as advance:
        for item in items:
            _ItemUpdate(run, item, advance).start(queue, item.wanted.item_code in plan.named)
        queue.wait()
    run.n_resumed = queue.n_resumed
    if not analyses.stored_analyses(run.edit.con):
        raise KraftyError(f"No item has {_what_is_asked(items[0])}.")


@dataclass
class _ItemUpdate:
    run: Run
    item: OutdatedItem
    advance: Callable[[float], None]
    has_new_settings: bool = False
    gone_years: list[int] = field(default_factory=list)
    n_orders: int = 0
    fitted: list[tuple[str, YearFit]] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)

    def start(self, queue: FitQueue, is_named: bool) -> None:
        con, wanted, previous = self.run.edit.con, self.item.wanted, self.item.previous
        old_unit = analyses.unit_of(con, wanted.item_code)
        analyses.save_settings(con, wanted, self.run.id)
        matrices = read_matrices(con, wanted.item_code, wanted.years)
        if not matrices:
            self._pass_over(is_named)
            self.advance(1)
            return

        self.has_new_settings = previous is not None and (
            (old_unit, previous.reported_by, previous.recipe)
            != (analyses.unit_of(con, wanted.item_code), wanted.reported_by, wanted.recipe)
        )
        published = {} if self.has_new_settings else fits.fitted_digests(con, wanted.item_code)
        self.gone_years = sorted(published.keys() - {matrix.year for matrix in matrices})
        orders = [Order(matrix, wanted.recipe) for matrix in matrices]
        orders = [order for order in orders if published.get(order.matrix.year) != order.digest]
        self.n_orders = len(orders)
        for order in orders:
            queue.add(order, partial(self._receive, order.digest))
        if not orders:
            self._finish()
            self.advance(1)

    def _pass_over(self, is_named: bool) -> None:
        """Deal with an item that has no flows under the wanted settings."""
        wanted = self.item.wanted
        reason = f"The source has no {_what_is_asked(self.item)} for {wanted.item}."
        if is_named or self.item.has_new_choices:
            raise KraftyError(reason)
        if self.item.previous is None:
            analyses.delete_settings(self.run.edit.con, wanted.item_code)
        else:
            self._fail(f"{reason} `krafty drop {wanted.item_code}` removes it.")

    def _receive(self, digest: str, result: FitResult) -> None:
        if isinstance(result, FitFailure):
            self.failures.append(result.reason)
        else:
            self.fitted.append((digest, result))
        if len(self.fitted) + len(self.failures) == self.n_orders:
            self._finish()
        self.advance(1 / self.n_orders)

    def _finish(self) -> None:
        """Store all of the item's results, or none."""
        if self.failures:
            self._fail(self.failures[0])
            return
        con, code, run_id = self.run.edit.con, self.item.wanted.item_code, self.run.id
        con.begin()
        try:
            if self.has_new_settings:
                fits.retire_fits(con, code, run_id)
            fits.remove_years(con, code, self.gone_years, run_id)
            fits.store_fits(con, code, self.fitted, run_id)
            rebuild_changes(con, code)
            analyses.mark_current(con, code, run_id, self.item.inputs_digest)
        except _ITEM_FAULTS as error:
            con.rollback()
            self._fail(f"Storing its clusters failed. {explain(error)}")
        else:
            con.commit()
            self.run.n_items += 1
            self.run.n_fitted += len(self.fitted)

    def _fail(self, reason: str) -> None:
        con, wanted = self.run.edit.con, self.item.wanted
        # The old results stay, so the settings that they were made with do too.
        if self.item.previous:
            analyses.save_settings(con, self.item.previous, self.run.id)
        analyses.mark_failed(con, wanted.item_code, reason)
        self.run.failures[wanted.item] = reason


def _what_is_asked(item: OutdatedItem) -> str:
    wanted = item.wanted
    words = {"value": "trade values", "quantity": "quantities", None: "flows"}[wanted.measure]
    if wanted.reported_by != "both":
        words += f" reported by {wanted.reported_by}s"
    return f"{words} in those years" if wanted.years else words
