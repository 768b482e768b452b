"""Secrets, retries and notices, in real flow runs."""

import os
import sqlite3
from contextlib import closing
from functools import partial
from pathlib import Path

import pytest
import requests

from krafty_lib.errors import KraftyError
from krafty_lib.warehouse.state.folder import StateFolder
from krafty_lib.warehouse.state.outbox import Notice, Outbox
from tests.fao.fao_server import Fault
from tests.processes import run, started, wait_until


@pytest.fixture
def refresh(prefect_api, tmp_path, host, monkeypatch):
    from krafty_lib.flows import refresh

    monkeypatch.setenv("KRAFTY_RETRY_HOURS", "0")
    named = refresh.with_options(flow_run_name="watched")
    return partial(named, tmp_path / "krafty.duckdb", source=host.signed, reports=None)


@pytest.mark.usefixtures("in_bare_schema")
def test_notices_tell_of_releases_and_failures_but_of_no_secret(refresh, host, monkeypatch, krafty):
    monkeypatch.setenv("KRAFTY_NOTIFY", f"{host.url}hook?key=s3cret")
    host.post_status = 503
    refresh()
    assert "1 notice could not be delivered" in krafty("status")
    host.post_status = 204
    refresh()
    krafty("status", "--check")
    host.release(2022)
    host.faults.append(Fault(404))
    with pytest.raises(KraftyError, match="404"):
        refresh()

    release, failure = host.posts
    assert (release["event"], failure["event"]) == ("release", "failure")
    assert "2019 to 2021" in release["body"]
    assert failure["text"].startswith("krafty: the refresh of krafty.duckdb failed\nCan't download")
    assert "s3cret" not in str(host.posts)
    with closing(sqlite3.connect(Path(os.environ["PREFECT_HOME"]) / "prefect.db")) as con:
        recorded = "\n".join(con.iterdump())
    assert "trade.csv#withheld" in recorded
    assert "s3cret" not in recorded
    assert b"s3cret" not in Path("krafty.duckdb").read_bytes()


def test_a_notice_reaches_an_apprise_url_and_a_saved_block(
    prefect_api, host, monkeypatch, tmp_path
):
    from prefect.blocks.notifications import CustomWebhookNotificationBlock

    from krafty_lib.flows.notices import check_addresses, deliver

    block = CustomWebhookNotificationBlock(name="a", url=host.url, json_data={"said": "{{body}}"})
    block.save("ops", overwrite=True)
    monkeypatch.setenv("KRAFTY_NOTIFY", f"{host.url.replace('http', 'json')};custom-webhook/ops")
    check_addresses()
    deliver(Outbox(StateFolder(tmp_path / "a.duckdb")), Notice("failure", "No {{name}} here."))
    assert host.posts[0]["message"] == "No {{name}} here."
    assert host.posts[1]["said"].startswith("No ")

    for mistake in ("me@example.test", "custom-webhook/missing"):
        monkeypatch.setenv("KRAFTY_NOTIFY", mistake)
        with pytest.raises(KraftyError, match="Address 1 of --notify"):
            check_addresses()


def test_prefect_retries_an_outage_but_no_mistake(refresh, host, monkeypatch, capsys):
    monkeypatch.setenv("KRAFTY_RETRY_HOURS", "1")
    host.faults.extend([Fault(drop_after=0), Fault(404)])
    with pytest.raises(KraftyError, match="404"):
        refresh()
    assert len(host.downloads()) == 2
    assert "Trying again in 2 s" in capsys.readouterr().err


def test_prefect_gives_up_when_the_next_wait_would_pass_the_hours(refresh, host, monkeypatch):
    monkeypatch.setenv("KRAFTY_RETRY_HOURS", str(1 / 3600))
    host.faults.extend([Fault(drop_after=0)] * 9)
    with pytest.raises(KraftyError, match="connection broke"):
        refresh()
    assert len(host.downloads()) == 1


@pytest.mark.slow
def test_the_next_run_tells_of_a_release_whose_run_was_killed(prefect_api, tmp_path, host):
    command = ("refresh", "--source", host.signed, "--notify", host.url)
    options = {"cwd": tmp_path, "env": {"PREFECT_API_URL": prefect_api}}
    with started(*command, **options):
        wait_until(Outbox(StateFolder(tmp_path / "krafty.duckdb")).waiting, pause=0.002)
    assert not host.posts

    assert run(*command, **options).returncode == 0
    release, failure = host.posts
    assert "2019 to 2021" in release["body"]
    assert "stopped before it finished" in failure["body"]


def test_even_the_temporary_server_asks_for_a_login(prefect_api):
    assert requests.post(f"{prefect_api}/flow_runs/filter").status_code == 401


@pytest.mark.slow
@pytest.mark.parametrize("command", ["refresh", "serve"])
@pytest.mark.parametrize(
    ("setting", "cause"),
    [
        ({"PREFECT_API_URL": "http://me:s3cret@127.0.0.1:9/api"}, "Can't reach the Prefect server"),
        ({"PREFECT_API_AUTH_STRING": "me:s3cret"}, "refused the login"),
    ],
    ids=["dead", "wrong login"],
)
def test_trouble_with_prefect_is_told(prefect_api, tmp_path, host, command, setting, cause):
    env = {"PREFECT_API_URL": prefect_api} | setting
    done = run(command, "--source", host.signed, "--notify", host.url, cwd=tmp_path, env=env)
    status = run("status", "--check", cwd=tmp_path)

    assert (done.returncode, status.returncode) == (1, 1)
    assert done.stderr.startswith("Error: ")
    (notice,) = host.posts
    for text in (done.stderr, status.stdout, notice["body"]):
        assert cause in text
        assert "s3cret" not in text


@pytest.mark.slow
def test_the_local_server_takes_the_users_settings_and_logs_no_secret(tmp_path, host):
    env = {
        "PREFECT_SERVER_API_BASE_PATH": "/prefect/api",
        "PREFECT_SERVER_API_AUTH_STRING": "me:mine",
        "PREFECT_LOGGING_LEVEL": "DEBUG",
    }
    done = run("refresh", "--source", host.signed, "--no-reports", cwd=tmp_path, env=env)
    assert done.returncode == 0, done.stderr
    assert "/prefect/api" in done.stderr
    assert "s3cret" not in done.stderr + done.stdout
