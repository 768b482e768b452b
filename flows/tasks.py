"""Each stage as a Prefect task of the same name, which logs and attaches what it found.

Only `cluster` goes to a task runner. The others work on the open warehouse, so a flow calls them.
"""

from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from pathlib import Path
from textwrap import indent
from typing import NoReturn, ParamSpec, TypeVar, cast

from duckdb import DuckDBPyConnection
from prefect import Task, get_run_logger, task
from prefect.artifacts import create_markdown_artifact, create_table_artifact
from prefect.cache_policies import NO_CACHE
from prefect.utilities.annotations import quote

from krafty_lib.errors import KraftyError
from krafty_lib.ingest.sources import Source, SourceRequest
from krafty_lib.pipeline import changes as comparing
from krafty_lib.pipeline import check as checking
from krafty_lib.pipeline import cluster as clustering
from krafty_lib.pipeline import fetch as fetching
from krafty_lib.pipeline import load as loading
from krafty_lib.pipeline import plan as planning
from krafty_lib.pipeline import production as producing
from krafty_lib.pipeline import publish as publishing
from krafty_lib.pipeline import reconcile as reconciling
from krafty_lib.pipeline import report as reporting
from krafty_lib.pipeline import store as storing
from krafty_lib.pipeline.prepare import Failure
from krafty_lib.pipeline.request import Request
from krafty_lib.report.site import ChangeReport
from krafty_lib.text.words import counted
from krafty_lib.trade.results import ItemFit
from krafty_lib.warehouse.publishing.swap import Edit
from krafty_lib.warehouse.state.folder import StateFolder

P = ParamSpec("P")
T = TypeVar("T")

# A run over every item would otherwise bury its page in Prefect's UI.
MOST_REPORTS_ATTACHED = 30


def stage(run_name: str) -> Callable[[Callable[P, T]], Task[P, T]]:
    """The warehouse decides what is out of date, so Prefect caches and keeps no results."""
    return task(task_run_name=run_name, cache_policy=NO_CACHE, persist_result=False)


def quoted(argument: T) -> T:
    """Prefect's `quote`, typed. It spares a slow search of the argument for upstream results."""
    return cast(T, quote(argument))


@stage("fetch")
def fetch(state: StateFolder, named: SourceRequest | None, wait: float) -> Source:
    source = fetching.fetch(state, named, wait)
    get_run_logger().info("Fetched %s.", source.description)
    return source


@stage("load")
def load(edit: Edit, source: Source, request: Request) -> loading.Loaded:
    loaded = loading.load(edit, source, request)
    get_run_logger().info(loaded.summary)
    return loaded


@stage("reconcile")
def reconcile(con: DuckDBPyConnection) -> reconciling.Reconciled:
    reconciled = reconciling.reconcile(con)
    get_run_logger().info("Found %s.", counted(reconciled.n_suspect_flows, "suspect flow"))
    return reconciled


@stage("fetch production")
def fetch_production(
    state: StateFolder, named: str | None, trade: Source, wait: float
) -> producing.Production:
    production = producing.fetch_production(state, named, trade, wait)
    source = production.source
    get_run_logger().info("Fetched %s.", source.description if source else "no production")
    return production


@stage("load production")
def load_production(
    edit: Edit, fetched: producing.Production, loaded: loading.Loaded
) -> producing.Production:
    production, logger = producing.load_production(edit, fetched, loaded), get_run_logger()
    if production.failure:
        logger.warning(production.failure)
    else:
        logger.info(production.change or "No new production.")
    return production


@stage("plan")
def plan(edit: Edit, request: Request) -> planning.Plan:
    planned = planning.plan(edit, request)
    get_run_logger().info(planned.describe())
    return planned


@stage("cluster {item}")
def cluster(item: str, job: clustering.ClusterJob, pool: Executor | None) -> ItemFit:
    fit = pool.submit(clustering.cluster, job).result() if pool else clustering.cluster(job)
    get_run_logger().info("Fitted %s of %s.", counted(fit.n_fitted, "year"), item)
    return fit


@stage("refuse {item}")
def refuse(item: str, reason: str) -> NoReturn:
    """Shows as a failed task an item whose new flows can't be used."""
    raise KraftyError(f"{item}: {reason}")


@stage("store")
def store(
    con: DuckDBPyConnection, outcomes: Sequence[storing.Clustered | Failure], run_id: int
) -> storing.Stored:
    stored = storing.store(con, outcomes, run_id)
    get_run_logger().info("Stored %s.", counted(len(stored.updated), "item"))
    return stored


@stage("changes")
def changes(con: DuckDBPyConnection, stored: storing.Stored) -> None:
    comparing.changes(con, [item.item_code for item in stored.updated])
    get_run_logger().info("Compared the years of %s.", counted(len(stored.updated), "item"))


@stage("check")
def check(con: DuckDBPyConnection) -> checking.Checked:
    checked = checking.check(con)
    rows = [
        {"check": rule.replace("_", " "), "result": f"broken by {row}" if row else "holds"}
        for rule, row in checked.breaches.items()
    ]
    create_table_artifact(rows, key="data-checks", description="Data checks")
    checked.raise_for_breaches()
    get_run_logger().info("All %s hold.", counted(len(rows), "data check"))
    return checked


@stage("publish")
def publish(edit: Edit, run: publishing.Run, checked: checking.Checked) -> publishing.Run:
    published = publishing.publish(edit, run, checked)
    get_run_logger().info("Published run %s.", run.run_id)
    return published


@stage("report")
def report(db: Path, folder: Path | None, outcome: reporting.Outcome) -> reporting.RefreshResult:
    result = reporting.report(db, folder, outcome)
    get_run_logger().info(result.summary)
    # Indented, so that Markdown shows a source's names as they are.
    create_markdown_artifact(indent(result.summary, "    "), key="summary", description="Summary")
    attach_findings(result.change_reports)
    return result


def attach_findings(reports: Sequence[ChangeReport]) -> None:
    for each in reports[:MOST_REPORTS_ATTACHED]:
        lines = each.markdown.read_text(encoding="utf-8").splitlines(keepends=True)
        create_markdown_artifact(
            # Prefect's UI can't reach a picture that lies beside the report.
            "".join(line for line in lines if not line.startswith("![")),
            key=f"changes-{each.item_code}-{each.from_year}-{each.to_year}",
            description=f"Findings, {each.from_year} to {each.to_year}",
        )
