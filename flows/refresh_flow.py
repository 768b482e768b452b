"""The flow that takes a source to published clusters and reports."""

from pathlib import Path
from typing import Any, Literal

from prefect.runtime import flow_run

from krafty_lib import defaults
from krafty_lib.flows import tasks
from krafty_lib.flows.hooks import watched_flow
from krafty_lib.flows.retries import with_network_retries
from krafty_lib.flows.tasks import quoted
from krafty_lib.flows.updates import Updater
from krafty_lib.flows.workers import DefaultTaskRunner, start_workers
from krafty_lib.ingest.options import ReadingOptions
from krafty_lib.ingest.sources import Source
from krafty_lib.pipeline.finished_fits import FinishedFits
from krafty_lib.pipeline.load import conclude
from krafty_lib.pipeline.production import Production, conclude_production
from krafty_lib.pipeline.report import Outcome, RefreshResult
from krafty_lib.pipeline.request import Request, as_texts, named_source, parse_years
from krafty_lib.trade.matrix import RecipeName
from krafty_lib.warehouse.publishing.swap import Edit, editing
from krafty_lib.warehouse.results.analyses import Measure, ReportedBy
from krafty_lib.warehouse.state.folder import StateFolder
from krafty_lib.warehouse.state.outbox import Outbox


@watched_flow(name="krafty-refresh", task_runner=DefaultTaskRunner(max_workers=1))
def refresh(
    db: Path = defaults.DB,
    *,
    fao: bool = False,
    sample: bool = False,
    source: list[str | Path] | str | Path | None = None,
    reading: ReadingOptions | None = None,
    production: str | Path | None = None,
    replace: bool = False,
    accept: str | None = None,
    items: list[int | str] | int | str | None = None,
    all_items: bool = False,
    merge: list[str] | str | None = None,
    item_groups: dict[str, Any] | None = None,
    country_groups: dict[str, Any] | None = None,
    years: list[int] | int | str | None = None,
    measure: Measure | None = None,
    reported_by: ReportedBy | None = None,
    recipe: RecipeName | None = None,
    k: int | Literal["auto"] | None = None,
    seed: int | None = None,
    workers: int | None = None,
    dask: str | None = None,
    reports: Path | None = defaults.REPORTS,
    wait: float = defaults.WAIT_SECONDS,
    allow_shrink: Literal[False] = False,  # deployments that `serve` registered have it stored
) -> RefreshResult:
    """Load what changed, cluster it, and publish the tables and reports.

    The parameters are the options of `krafty refresh`; `reports=None` draws none. `accept` is the
    checksum of a held release, as `krafty accept` gives it.
    """
    state = StateFolder(db)
    with state.recorded_attempt():
        request = Request(
            items=as_texts(items),
            all_items=all_items,
            merge=as_texts(merge),
            item_groups=item_groups,
            country_groups=country_groups,
            years=parse_years(years),
            measure=measure,
            reported_by=reported_by,
            recipe=recipe,
            k=k,
            seed=seed,
            reading=reading,
            production=str(production) if production else None,
            replace=replace,
            accept=accept,
        )
        named = named_source(fao, sample, as_texts(source))
        if reports:
            state.note_reports(reports)
        # Before the lock is taken, since retries can go on for hours.
        fetched = with_network_retries(tasks.fetch)(state, named, wait)
        grown = tasks.fetch_production(state, request.production, fetched, wait)
        with state.write_lock():
            with editing(state, wait) as edit:
                outcome, last = _bring_up_to_date(
                    edit, fetched, grown, request, state, workers, dask
                )
            conclude(state, fetched, outcome.loaded)
            conclude_production(state, outcome.production)
            result = tasks.report(db, reports, quoted(outcome), wait_for=[last])
        outcome.raise_for_troubles()
    return result


def _bring_up_to_date(
    edit: Edit,
    source: Source,
    production: Production,
    request: Request,
    state: StateFolder,
    n_workers: int | None,
    dask: str | None,
) -> tuple[Outcome, object]:
    """From load to publish. Also returns the last task's result, for the report to follow."""
    loaded = tasks.load(edit, source, quoted(request))
    reconciled = tasks.reconcile(edit.con, wait_for=[loaded]) if edit.has_begun else loaded
    production = tasks.load_production(edit, production, loaded, wait_for=[reconciled])
    planning = tasks.plan(edit, quoted(request), wait_for=[production], return_state=True)
    plan, finished, updates = planning.result(), FinishedFits(state.fits), []
    if plan.outdated:
        with start_workers(plan, n_workers, dask) as workers:
            updates = Updater(workers, finished, loaded.run_id, planning).update(edit.con, plan)
    outcome = Outcome(
        loaded,
        production,
        plan,
        tuple(item for update in updates for item in update.stored.updated),
        tuple(item for update in updates for item in update.stored.failures),
    )
    if not (loaded.has_changed_flows or production.change or updates or edit.is_upgrade):
        finished.clear()  # a kill just after the last publish leaves them
        return outcome, planning

    checked = tasks.check(edit.con, wait_for=[each.last_task for each in updates] or [planning])
    published = tasks.publish(edit, outcome.as_run(flow_run.id), checked)
    if loaded.has_changed_flows:
        # Before the reports are drawn, so that a kill can't lose the news.
        news = [loaded.summary, *outcome.retirements, *outcome.troubles]
        Outbox(state).post("release", "\n".join(news))
    finished.clear()
    return outcome, published
