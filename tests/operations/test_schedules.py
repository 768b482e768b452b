"""`krafty serve` and a work pool, with real servers and workers."""

import os
import signal
import socket
import stat
from contextlib import contextmanager, suppress
from datetime import UTC, datetime

import psutil
import pytest
import requests
from requests.adapters import HTTPAdapter, Retry

from krafty_lib.warehouse.state.folder import StateFolder
from tests.fao.fao_server import Fault
from tests.processes import KRAFTY, left_behind, read_until, run, started, wait_until
from tests.trade_tables import query, trade_rows, write_table

pytestmark = pytest.mark.slow

# A sixth field is seconds.
OFTEN = "* * * * * */20"


@pytest.fixture
def serving(tmp_path, host):
    home = tmp_path / "prefect"
    env = {
        "PREFECT_HOME": str(home),
        "PREFECT_RUNNER_POLL_FREQUENCY": "1",
        "PREFECT_SERVER_SERVICES_SCHEDULER_LOOP_SECONDS": "2",
        "KRAFTY_RETRY_HOURS": "",
    }

    @contextmanager
    def serving(*options):
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
        command = ["serve", "--source", host.signed, "--unit", "kg", "--no-reports"]
        command += ["--notify", host.url]
        with started(*command, "--port", port, *options, cwd=tmp_path, env=env) as serve:
            assert str(home / "krafty-login") in read_until(serve.stdout, "login")
            serve.page = read_until(serve.stdout, "Prefect UI").split()[-1]
            login = tuple((home / "krafty-login").read_text().strip().split(":"))

            def api(method, path, auth=login, **options):
                url = f"http://127.0.0.1:{port}/api{path}"
                # The server fails while its SQLite file is busy, and its own client retries.
                retry = Retry(
                    10, status_forcelist=[500, 503], allowed_methods=None, backoff_factor=0.1
                )
                with requests.Session() as session:
                    session.mount("http://", HTTPAdapter(max_retries=retry))
                    return session.request(method, url, auth=auth, **options)

            serve.api = api
            yield serve
        wait_until(lambda: not left_behind(tmp_path))

    return serving


def test_a_schedule_publishes_new_years_also_after_a_restart(serving, host, tmp_path):
    db = tmp_path / "krafty.duckdb"
    for new_year, stop in [(2022, signal.SIGINT), (2023, signal.SIGKILL)]:
        with serving("--cron", OFTEN) as serve:
            assert requests.get(serve.page, headers={"Accept": "text/html"}).ok
            read_until(serve.stdout, "Warehouse:")
            host.release(new_year)
            wait_until(lambda year=new_year: f"2019 to {year}" in str(host.posts))

            assert query(db, "select max(year) from clusters") == [(new_year,)]
            ((flow_run,),) = query(db, "select arg_max(flow_run_id, run_id) from runs")
            answer = serve.api("GET", f"/flow_runs/{flow_run}", headers={"Origin": "http://a.test"})
            assert answer.json()["auto_scheduled"]
            assert "access-control-allow-origin" not in answer.headers
            for kind in ("deployments", "flow_runs", "task_runs", "logs", "artifacts"):
                assert serve.api("POST", f"/{kind}/filter", auth=None).status_code == 401
                listed = serve.api("POST", f"/{kind}/filter")
                assert listed.json()
                assert "s3cret" not in listed.text
            assert "Serving:" in run("status", "--check", cwd=tmp_path).stdout

            serve.send_signal(stop)
            assert "Traceback" not in serve.communicate()[1]
        is_told = "`krafty serve` was killed" in run("status", cwd=tmp_path).stdout
        assert is_told == (stop == signal.SIGKILL)
    assert stat.S_IMODE((tmp_path / "prefect" / "krafty-login").stat().st_mode) == 0o600


def test_a_restart_runs_nothing_with_the_old_options(serving, tmp_path):
    def runs_of(serve):
        return serve.api("POST", "/flow_runs/filter").json()

    with serving("--cron", OFTEN, "--k", 2, "--replace") as serve:
        due = wait_until(lambda: [run for run in runs_of(serve) if run["auto_scheduled"]], pause=1)
        assert not any(run["parameters"]["replace"] for run in due)
        overdue = {"type": "SCHEDULED", "state_details": {"scheduled_time": "2020-01-01T00:00:00Z"}}
        path = f"/deployments/{due[0]['deployment_id']}/create_flow_run"
        serve.send_signal(signal.SIGSTOP)  # so that it can't start them
        made = [serve.api("POST", path, json={"state": overdue}) for _ in range(2)]
        assert all(answer.ok for answer in made), [answer.text for answer in made]
        old = [answer.json()["id"] for answer in made]

    with serving("--k", 3) as serve:
        read_until(serve.stdout, "Warehouse:")
        runs = runs_of(serve)
    assert not {run["id"] for run in runs} & set(old)
    assert {run["parameters"]["k"] for run in runs if run["state_type"] == "SCHEDULED"} <= {3}
    counts = "select distinct count(*) from clusters group by year"
    assert query(tmp_path / "krafty.duckdb", counts) == [(3,)]


def test_serve_goes_on_after_the_source_loses_its_item(serving, host, tmp_path):
    def publish(*items):
        table = write_table(tmp_path / "served.csv", trade_rows(items))
        host.put("s3cret/trade.csv", table.read_bytes())

    publish("nuts", "seeds", "beans")
    with serving("--cron", OFTEN, "--item", "nuts", "--item", "seeds") as serve:
        read_until(serve.stdout, "Warehouse:")
        publish("nuts", "beans")
        wait_until(lambda: "retired" in str(host.posts).lower())
        assert run("drop", "seeds", cwd=tmp_path).returncode == 0
        state = StateFolder(tmp_path / "krafty.duckdb")
        dropped_at = datetime.now(UTC)
        wait_until(lambda: state.last_success().at > dropped_at or state.is_failing())
        assert not state.last_failure()
    assert [notice["event"] for notice in host.posts] == ["release", "release"]


def descendants(process, mark=""):
    found = []
    for each in psutil.Process(process.pid).children(recursive=True):
        with suppress(psutil.NoSuchProcess):
            found += [each] * (mark in " ".join(each.cmdline()))
    return found


def test_a_scheduled_run_outlasts_an_outage_and_its_death_is_told(serving, host, tmp_path):
    host.faults.extend([Fault(drop_after=0)] * 100)
    with serving() as serve:
        # By hand, it would have given up.
        read_until(serve.stderr, "Trying again in 30 s")
        assert not (StateFolder(tmp_path / "krafty.duckdb").path / "lock").exists()
        descendants(serve, "prefect.engine")[0].kill()
        assert "stopped before it finished" in read_until(serve.stderr, "The refresh failed")
        (notice,) = wait_until(lambda: host.posts)
        assert notice["event"] == "failure"
        assert "status code: -9" in run("status", cwd=tmp_path).stdout
        assert serve.poll() is None


def test_serve_ends_and_tells_of_it_when_its_server_dies(serving, host, tmp_path):
    with serving() as serve:
        read_until(serve.stdout, "Warehouse:")
        wait_until(lambda: not descendants(serve, "prefect.engine"))
        descendants(serve, "prefect server start")[0].kill()
        assert serve.wait() == 1
        assert "Traceback" not in serve.stderr.read()
    assert "Prefect server" in host.posts[-1]["body"]
    status = run("status", "--check", cwd=tmp_path)
    assert status.returncode == 1
    assert "Prefect server" in status.stdout


def test_a_service_manager_stops_serve_without_alarm(serving, host, tmp_path):
    with serving() as serve:
        read_until(serve.stdout, "Warehouse:")
        wait_until(lambda: host.posts)
        for process in [serve, *descendants(serve, "server")]:
            process.terminate()
        assert "The schedule is paused" in serve.communicate()[1]
        assert serve.returncode == 0
    assert [notice["event"] for notice in host.posts] == ["release"]
    assert run("status", "--check", cwd=tmp_path).returncode == 0


@pytest.fixture
def work(prefect_api, tmp_path, host):
    """Has a real worker run a deployment of the pool `trade` once, and returns its state."""
    from prefect import get_client

    env = {"PREFECT_API_URL": prefect_api, "KRAFTY_NOTIFY": host.url}
    env["PATH"] = f"{KRAFTY.parent}{os.pathsep}{os.environ['PATH']}"
    prefect = {"program": KRAFTY.with_name("prefect"), "cwd": tmp_path, "env": env}
    run("work-pool", "create", "trade", "--type", "process", "--overwrite", **prefect)

    def work(deployment_id):
        with get_client(sync_client=True) as client:
            flow_run = client.create_flow_run_from_deployment(deployment_id)
            done = run("worker", "start", "--pool", "trade", "--run-once", **prefect)
            state = client.read_flow_run(flow_run.id).state
        assert state.is_completed(), done.stdout + done.stderr

    return work


def test_a_worker_runs_the_deployment_of_the_manual(work, tmp_path, host):
    from prefect.types.entrypoint import EntrypointType

    from krafty_lib.flows import refresh

    db, reports = tmp_path / "krafty.duckdb", tmp_path / "reports"
    assert run("load", "--source", host.signed, cwd=tmp_path).returncode == 0
    host.release(2022)
    deployment = refresh.to_deployment(
        "trade",
        work_pool_name="trade",
        cron="0 6 1 * *",
        parameters={"db": str(db), "reports": str(reports)},
        entrypoint_type=EntrypointType.MODULE_PATH,
    )
    work(deployment.apply())

    assert query(db, "select max(year) from clusters") == [(2022,)]
    assert (reports / "index.html").exists()
    assert [notice["event"] for notice in host.posts] == ["release"]


def test_a_deployment_that_the_first_release_registered_still_runs(work, tmp_path):
    from prefect import get_client

    db, table = tmp_path / "krafty.duckdb", write_table(tmp_path / "trade.csv", trade_rows())
    parameters = {
        "db": str(db),
        "source": [str(table)],
        "items": ["nuts"],
        "reports": str(tmp_path / "reports"),
        "wait": 30.0,
        **dict.fromkeys(["fao", "sample", "replace", "allow_shrink", "all_items"], False),
        **dict.fromkeys(["years", "measure", "reported_by", "recipe", "k", "seed"]),
        **dict.fromkeys(["workers", "dask"]),
    }
    with get_client(sync_client=True) as client:
        deployment_id = client.create_deployment(
            client.create_flow_from_name("krafty-refresh"),
            "krafty-0a1b2c3d",
            entrypoint="krafty_lib.flows.refresh_flow.refresh",
            parameters=parameters,
            work_pool_name="trade",
        )
    work(deployment_id)
    assert query(db, "select item, count(distinct year) from clusters group by 1") == [("nuts", 3)]
