"""The flow that takes a source to published clusters and reports."""

from pathlib import Path
from typing import Literal

from prefect import flow, get_run_logger
from prefect.runtime import flow_run

from krafty_lib import defaults
from krafty_lib.flows import steps
from krafty_lib.flows.serve_hooks import exit_with_serve, print_outcome
from krafty_lib.flows.workers import start_workers
from krafty_lib.pipeline.finished_fits import FinishedFits
from krafty_lib.pipeline.outcome import RefreshResult, summarise
from krafty_lib.pipeline.plan import make_plan
from krafty_lib.pipeline.request import Request, as_texts
from krafty_lib.pipeline.run import Run
from krafty_lib.pipeline.sourcing import named_source, source_to_use
from krafty_lib.pipeline.update import update_items
from krafty_lib.trade.matrix import RecipeName
from krafty_lib.warehouse.analyses import Measure, ReportedBy
from krafty_lib.warehouse.connection import open_for_reading
from krafty_lib.warehouse.state import StateFolder
from krafty_lib.warehouse.swap import editing


@flow(
    name="krafty-refresh",
    on_running=[exit_with_serve],
    on_completion=[print_outcome],
    on_failure=[print_outcome],
)
def refresh(
    db: Path = defaults.DB,
    *,
    fao: bool = False,
    sample: bool = False,
    source: list[str | Path] | str | Path | None = None,
    replace: bool = False,
    allow_shrink: bool = False,
    items: list[int | str] | int | str | None = None,
    all_items: bool = False,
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
) -> RefreshResult:
    """Load what changed, cluster it, and publish the tables and reports.

    The parameters are the options of `krafty refresh`; `reports=None` draws none.
    """
    request = Request.from_parameters(locals())
    named = named_source(fao, sample, as_texts(source))
    state = StateFolder(db)
    finished = FinishedFits(state.fits)
    with state.turn(), state.recorded_attempt():
        with editing(state, wait) as edit:
            run = Run(edit, "refresh", flow_run.id)
            data = steps.fetch_source(source_to_use(edit.con, state, named))
            loaded = steps.load_source(run, data, replace=replace, allow_shrink=allow_shrink)
            plan = make_plan(edit.con, request)
            if plan.outdated:
                with start_workers(workers, dask, plan.n_item_years) as pool:
                    update_items(run, plan, pool, finished)
            run.publish_if_changed()
        finished.clear()

        with open_for_reading(state.db) as con:
            drawn = steps.draw_reports(con, reports, item_codes=plan.named) if reports else None
            result = summarise(con, db, run, loaded, plan.named, drawn)
        if drawn and drawn.n_drawn:
            steps.attach_reports(drawn.change_reports)
        get_run_logger().info(result.summary)
        run.raise_for_failures()
    return result
