"""The flow that compares any two years."""

from pathlib import Path

from prefect import flow
from prefect.runtime import flow_run

from krafty_lib import defaults
from krafty_lib.flows import steps
from krafty_lib.pipeline.comparison import items_to_compare
from krafty_lib.pipeline.request import as_texts
from krafty_lib.pipeline.run import Run
from krafty_lib.report.publish import ChangeReport
from krafty_lib.warehouse.connection import open_for_reading
from krafty_lib.warehouse.state import StateFolder
from krafty_lib.warehouse.swap import editing


@flow(name="krafty-compare")
def compare(
    from_year: int,
    to_year: int,
    *,
    db: Path = defaults.DB,
    items: list[int | str] | int | str | None = None,
    reports: Path = defaults.REPORTS,
    wait: float = defaults.WAIT_SECONDS,
) -> list[ChangeReport]:
    """Cluster the two years jointly, and draw a change report for each item."""
    state, years = StateFolder(db), (min(from_year, to_year), max(from_year, to_year))
    with state.turn():
        with editing(state, wait) as edit:
            chosen = items_to_compare(edit.con, as_texts(items), years)
            run = Run(edit, "compare", flow_run.id)
            steps.cluster_across_years(run, chosen, years)
            run.publish_if_changed()
        with open_for_reading(state.db) as con:
            drawn = [steps.draw_comparison(con, reports, item.item_code, *years) for item in chosen]
    steps.attach_reports(drawn)
    return drawn
