"""A refresh as Prefect's server records it, which is what its UI shows."""

import threading

import pytest
from prefect import get_client
from prefect.client.schemas.filters import (
    ArtifactFilter,
    FlowRunFilter,
    LogFilter,
)
from prefect.task_runners import ThreadPoolTaskRunner

from krafty_lib.errors import KraftyError
from krafty_lib.pipeline import changes, cluster, store
from krafty_lib.warehouse.state.folder import StateFolder
from tests.processes import wait_until
from tests.trade_tables import query, trade_rows, write_table

GRAPH = {
    "fetch": set(),
    "load": {"fetch"},
    "reconcile": {"load"},
    "fetch production": {"fetch"},
    "load production": {"fetch production", "load", "reconcile"},
    "plan": {"load production"},
    "cluster nuts": {"plan"},
    "cluster seeds": {"plan"},
    "store": {"cluster nuts", "cluster seeds"},
    "changes": {"store"},
    "check": {"changes"},
    "publish": {"check"},
    "report": {"publish"},
}
SEEDS = -2


def task_runs(flow_run_id):
    """By name, once the server has heard how each of them ended."""
    of_run = FlowRunFilter(id={"any_": [flow_run_id]})

    def ended():
        with get_client(sync_client=True) as client:
            runs = {run.name: run for run in client.read_task_runs(flow_run_filter=of_run)}
        return "report" in runs and all(run.state.is_final() for run in runs.values()) and runs

    return wait_until(ended, pause=0.2)


def edges(runs):
    names = {run.id: name for name, run in runs.items()}
    return {
        name: {names[upstream.id] for inputs in run.task_inputs.values() for upstream in inputs}
        for name, run in runs.items()
    }


def failed(runs):
    return [name for name, run in runs.items() if run.state.is_failed()]


def fail_seeds(monkeypatch, error):
    def fit(job, original=cluster.cluster):
        if job.item_code == SEEDS:
            raise error
        return original(job)

    monkeypatch.setattr(cluster, "cluster", fit)


def assert_only_nuts_have_2022(db):
    for table_name in ("clusters", "export_view"):
        latest = f"""select item, is_stale, max(year)
            from {table_name} join analyses using (item) group by all order by item"""
        assert query(db, latest) == [("nuts", False, 2022), ("seeds", True, 2021)]


def test_a_run_shows_its_stages_their_dependencies_logs_and_artifacts(refreshed_table):
    ((flow_run_id,),) = query(refreshed_table / "krafty.duckdb", "select flow_run_id from runs")
    runs = task_runs(flow_run_id)
    assert edges(runs) == GRAPH

    of_run = {"flow_run_id": {"any_": [flow_run_id]}}
    with get_client(sync_client=True) as client:
        artifacts = client.read_artifacts(artifact_filter=ArtifactFilter(**of_run))

        def logged():
            logs = client.read_logs(LogFilter(**of_run))
            return {log.task_run_id for log in logs if not log.message.startswith("Finished")}

        wait_until(lambda: logged() >= {run.id for run in runs.values()}, pause=0.2)
    attached = {artifact.key: artifact.data for artifact in artifacts}
    assert "Clustered 6 item-years." in attached["summary"]
    assert "flows are unique" in attached["data-checks"]
    findings = [text for key, text in attached.items() if key.startswith("changes-")]
    assert len(findings) == len(list(refreshed_table.glob("reports/*.md"))) > 0
    assert all("nuts" in text.lower() or "seeds" in text.lower() for text in findings)


@pytest.mark.slow
@pytest.mark.usefixtures("in_table")
def test_a_failed_fit_is_a_failed_task_and_the_rest_is_published(refresh, db, table, monkeypatch):
    write_table(table, trade_rows(("nuts", "seeds"), range(2019, 2023)))
    with monkeypatch.context() as patch:
        fail_seeds(patch, FloatingPointError("planted"))
        state = refresh(return_state=True)

    assert state.is_failed()
    assert "seeds: Clustering failed. FloatingPointError: planted" in state.message
    assert failed(task_runs(state.state_details.flow_run_id)) == ["cluster seeds"]
    assert_only_nuts_have_2022(db)
    assert refresh().n_fitted == 1
    assert query(db, "select bool_or(is_stale) from analyses") == [(False,)]


@pytest.mark.slow
@pytest.mark.usefixtures("in_table")
def test_an_item_whose_changes_fail_is_taken_back_whole(refresh, db, table, monkeypatch):
    write_table(table, trade_rows(("nuts", "seeds"), range(2019, 2023)))

    def compare(con, item_codes, original=changes.changes):
        original(con, item_codes)
        con.execute("select ?::integer", ["planted" if SEEDS in item_codes else 0])

    monkeypatch.setattr(changes, "changes", compare)
    with pytest.raises(KraftyError, match=r"seeds: Storing its results failed.*planted"):
        refresh()
    assert_only_nuts_have_2022(db)


@pytest.mark.slow
def test_an_item_that_is_refused_is_a_failed_task(refresh, db, table, krafty):
    refresh(source=table, all_items=True, years=2021)
    write_table(table, trade_rows(["nuts"]) + trade_rows(["seeds"], [2019, 2020]))
    krafty("load", fails=True)
    ((held,),) = query(db, "select arg_max(checksum, run_id) from runs")
    state = refresh(accept=held, return_state=True)
    assert failed(task_runs(state.state_details.flow_run_id)) == ["refuse seeds"]


@pytest.mark.slow
def test_a_broken_data_check_fails_its_task_and_publishes_nothing(refresh, db, table, monkeypatch):
    def store_routes(con, settled, original=store.store_routes):
        original(con, settled)
        con.execute("update krafty_internal.reported_flows set importer_code = exporter_code")

    monkeypatch.setattr(store, "store_routes", store_routes)
    with pytest.raises(KraftyError, match=r"data checks failed: .*between_two_countries"):
        refresh(source=table, items="nuts")
    assert not db.exists()


@pytest.mark.slow
def test_an_interrupted_run_is_resumed(refresh, db, table, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(store, "store_routes", lambda *_: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            refresh(source=table, all_items=True)
    assert not db.exists()
    fail_seeds(monkeypatch, AssertionError("fitted again"))
    assert "6 of them kept from an interrupted run" in refresh(source=table, all_items=True).summary
    assert not StateFolder(db).fits.exists()


@pytest.mark.slow
def test_the_users_threads_fit_the_items_side_by_side(prefect_api, db, table, monkeypatch):
    from krafty_lib.flows import refresh

    both_running = threading.Barrier(2, timeout=60)

    def fit(job, original=cluster.cluster):
        both_running.wait()
        return original(job)

    monkeypatch.setattr(cluster, "cluster", fit)
    threaded = refresh.with_options(task_runner=ThreadPoolTaskRunner(max_workers=2))
    assert threaded(db, source=table, all_items=True, reports=None).n_fitted == 6
