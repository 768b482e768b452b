"""The flow that compares any two years or periods."""

from pathlib import Path

from duckdb import DuckDBPyConnection
from prefect import flow, get_run_logger
from prefect.runtime import flow_run

from krafty_lib import defaults
from krafty_lib.flows import tasks
from krafty_lib.periods import Period
from krafty_lib.pipeline.comparison import cluster_across_years, in_order, items_to_compare
from krafty_lib.pipeline.publish import Run
from krafty_lib.pipeline.request import as_texts
from krafty_lib.report.publish import publish_comparison
from krafty_lib.report.site import ChangeReport
from krafty_lib.warehouse.analyses import Analysis, next_run_id
from krafty_lib.warehouse.state import StateFolder
from krafty_lib.warehouse.swap import editing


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
        with editing(state, wait) as edit:
            chosen = items_to_compare(edit.con, as_texts(items), periods)
            if edit.is_upgrade:
                tasks.reconcile(edit.con)
            con = edit.begin()
            run = Run(next_run_id(con), "compare", n_items=len(chosen), flow_run_id=flow_run.id)
            clustered = [cluster(each.item, con, each, periods) for each in chosen]
            published = tasks.publish(edit, run, tasks.check(con, wait_for=clustered))
        return [
            report(each.item, state.db, reports, each, periods, wait_for=[published])
            for each in clustered
        ]


@tasks.stage("cluster {item}")
def cluster(
    item: str, con: DuckDBPyConnection, analysis: Analysis, periods: tuple[Period, Period]
) -> Analysis:
    cluster_across_years(con, analysis, periods)
    get_run_logger().info("Clustered %s across %s and %s.", item, *periods)
    return analysis


@tasks.stage("report {item}")
def report(
    item: str, db: Path, folder: Path, analysis: Analysis, periods: tuple[Period, Period]
) -> ChangeReport:
    drawn = publish_comparison(db, folder, analysis.item_code, *periods)
    get_run_logger().info("%s: %s", item, drawn.headline)
    tasks.attach_findings([drawn])
    return drawn
