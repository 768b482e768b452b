"""Brings outdated items up to date, fitting only the years whose inputs changed."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field

import duckdb

from krafty_lib.errors import KraftyError, explain
from krafty_lib.pipeline.finished_fits import FinishedFits
from krafty_lib.pipeline.fitting import FitFailure, FitJob, FitResults, Workers, fit_digest
from krafty_lib.pipeline.plan import OutdatedItem, Plan
from krafty_lib.pipeline.run import Run
from krafty_lib.progress import progress
from krafty_lib.trade.results import YearFit
from krafty_lib.warehouse import analyses, fits
from krafty_lib.warehouse.changes import rebuild_changes
from krafty_lib.warehouse.matrices import read_matrices

# A task is a second or two of work: long beside Prefect's cost per task, short enough to share out.
YEARS_PER_TASK = 20
# Enough to keep workers busy while an item is stored, without holding every matrix in memory.
ITEMS_AHEAD_PER_WORKER = 2
# Faults in one item's results. A full disk or an interrupt ends the whole refresh instead.
_ITEM_FAULTS = (duckdb.DataError, duckdb.IntegrityError, duckdb.InvalidInputException)


@dataclass
class _Work:
    item: OutdatedItem
    has_new_settings: bool
    digests: dict[int, str]
    gone_years: list[int]
    done: list[YearFit] = field(default_factory=list)
    pending: list[Callable[[], FitResults]] = field(default_factory=list)


class Update:
    def __init__(self, run: Run, workers: Workers, finished: FinishedFits) -> None:
        self._run, self._workers, self._finished = run, workers, finished
        self._con, self._run_id = run.edit.begin(), run.id

    def carry_out(self, plan: Plan) -> None:
        started: deque[_Work] = deque()
        ahead = ITEMS_AHEAD_PER_WORKER * self._workers.count
        items = plan.outdated
        title = items[0].wanted.item if len(items) == 1 else f"{len(items)} items"
        with progress(f"Clustering {title}", len(items)) as advance:
            for item in items:
                if work := self._start(item, is_named=item.wanted.item_code in plan.named):
                    started.append(work)
                else:
                    advance(1)
                if len(started) > ahead:
                    self._finish(started.popleft(), advance)
            while started:
                self._finish(started.popleft(), advance)
        if not analyses.stored_analyses(self._con):
            raise KraftyError(f"No item has {_what_is_asked(items[0])}.")

    def _start(self, item: OutdatedItem, *, is_named: bool) -> _Work | None:
        con, wanted, code = self._con, item.wanted, item.wanted.item_code
        old_unit = analyses.unit_of(con, code)
        analyses.save_settings(con, wanted, self._run_id)
        matrices = read_matrices(con, code, wanted.years)
        if not matrices:
            self._pass_over(item, is_named=is_named)
            return None

        has_new_settings = item.previous is not None and (
            (old_unit, item.previous.reported_by, item.previous.recipe)
            != (analyses.unit_of(con, code), wanted.reported_by, wanted.recipe)
        )
        published = {} if has_new_settings else fits.fitted_digests(con, code)
        digests = {matrix.year: fit_digest(matrix, wanted.recipe) for matrix in matrices}
        work = _Work(item, has_new_settings, digests, sorted(published.keys() - digests.keys()))

        to_fit = []
        for matrix in matrices:
            if published.get(matrix.year) != digests[matrix.year]:
                if fit := self._finished.get(digests[matrix.year]):
                    work.done.append(fit)
                else:
                    to_fit.append(matrix)
        self._run.n_resumed += len(work.done)
        n_tasks = -(-len(to_fit) // YEARS_PER_TASK)
        # Dealt out like cards, since recent years are larger.
        work.pending = [
            self._workers.submit(FitJob(to_fit[first::n_tasks], wanted.recipe))
            for first in range(n_tasks)
        ]
        return work

    def _pass_over(self, item: OutdatedItem, *, is_named: bool) -> None:
        """Deal with an item that has no flows under the wanted settings."""
        reason = f"The source has no {_what_is_asked(item)} for {item.wanted.item}."
        if is_named or item.has_new_choices:
            raise KraftyError(reason)
        if item.previous is None:
            analyses.delete_settings(self._con, item.wanted.item_code)
        else:
            self._fail(item, f"{reason} `krafty drop {item.wanted.item_code}` removes it.")

    def _finish(self, work: _Work, advance: Callable[[float], None]) -> None:
        step, failure = 1 / (len(work.pending) + 1), None
        for wait_for_results in work.pending:
            results = wait_for_results()
            if isinstance(results, FitFailure):
                failure = failure or results.reason
            else:
                for fit in results:
                    self._finished.put(work.digests[fit.year], fit)
                work.done += results
            advance(step)
        if failure := failure or self._store(work):
            self._fail(work.item, failure)
        else:
            self._run.n_items += 1
            self._run.n_fitted += len(work.done)
        advance(step)

    def _store(self, work: _Work) -> str | None:
        """All of an item's results or none; returns what went wrong."""
        con, code, run_id = self._con, work.item.wanted.item_code, self._run_id
        by_year = sorted(work.done, key=lambda fit: fit.year)
        con.begin()
        try:
            if work.has_new_settings:
                fits.retire_fits(con, code, run_id)
            if work.gone_years:
                fits.remove_years(con, code, work.gone_years, run_id)
            if by_year:
                fits.store_fits(con, code, [(work.digests[f.year], f) for f in by_year], run_id)
            rebuild_changes(con, code)
            analyses.mark_current(con, code, run_id, work.item.inputs_digest)
        except _ITEM_FAULTS as error:
            con.rollback()
            return f"Storing its clusters failed. {explain(error)}"
        con.commit()
        return None

    def _fail(self, item: OutdatedItem, reason: str) -> None:
        # The old results stay, so the settings that they were made with do too.
        if item.previous:
            analyses.save_settings(self._con, item.previous, self._run_id)
        analyses.mark_failed(self._con, item.wanted.item_code, reason)
        self._run.failures[item.wanted.item] = reason


def _what_is_asked(item: OutdatedItem) -> str:
    wanted = item.wanted
    words = {"value": "trade values", "quantity": "quantities", None: "flows"}[wanted.measure]
    if wanted.reported_by != "both":
        words += f" reported by {wanted.reported_by}s"
    return f"{words} in those years" if wanted.years else words
