"""The flow that compares any two years or periods."""

from collections.abc import Sequence
from pathlib import Path

from prefect import flow, get_run_logger
from prefect.runtime import flow_run

from krafty_lib import defaults
from krafty_lib.flows import tasks
from krafty_lib.pipeline.comparison import cluster_jointly, in_order
from krafty_lib.pipeline.request import as_texts
from krafty_lib.report.publish import publish_comparison
from krafty_lib.report.site import ChangeReport
from krafty_lib.text.periods import Period
from krafty_lib.warehouse.results.analyses import Analysis
from krafty_lib.warehouse.state.folder import StateFolder


@flow(name="krafty-compare", flow_run_name="compare {from_year} with {to_year}")
def compare(
    from_year: int | str,
    to_year: int | str,
    *,
    db: Path = defaults.DB,
    items: list[int | str] | int | str | None = None,
    reports: Path = defaults.REPORTS,
    wait: float = defaults.WAIT_SECONDS,
) -> list[ChangeReport]:
    """Cluster two years jointly, and draw a change report for each item.

    A year may be a period such as "2008-2010": its amounts are means, its clusters its last year's.
    """
    state, periods = StateFolder(db), in_order(from_year, to_year)
    with state.write_lock():
        chosen = cluster(state, as_texts(items), periods, wait)
        return [report(each.item, state.db, reports, each, periods) for each in chosen]


@tasks.stage("cluster")
def cluster(
    state: StateFolder, items: Sequence[str], periods: tuple[Period, Period], wait: float
) -> list[Analysis]:
    chosen = cluster_jointly(state, items, periods, wait, flow_run.id)
    get_run_logger().info("Clustered %s and %s jointly.", *periods)
    return chosen


@tasks.stage("report {item}")
def report(
    item: str, db: Path, folder: Path, analysis: Analysis, periods: tuple[Period, Period]
) -> ChangeReport:
    drawn = publish_comparison(db, folder, analysis.item_code, *periods)
    get_run_logger().info("%s: %s", item, drawn.headline)
    tasks.attach_findings([drawn])
    return drawn
