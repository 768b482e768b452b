"""The outbox, against webhooks on loopback."""

from datetime import UTC, datetime, timedelta

import pytest

from krafty_lib.warehouse.state.folder import StateFolder
from krafty_lib.warehouse.state.outbox import Notice, Outbox
from tests.fao.fao_server import FaoServer


@pytest.fixture
def deliver():
    from krafty_lib.flows.notices import deliver

    return deliver


@pytest.fixture
def state(tmp_path):
    return StateFolder(tmp_path / "krafty.duckdb")


@pytest.fixture
def outbox(state, host, monkeypatch):
    monkeypatch.setenv("KRAFTY_NOTIFY", f"{host.url}s3cret")
    return Outbox(state)


def bodies(server):
    return [post["body"] for post in server.posts]


@pytest.mark.parametrize("status", [503, 404, 301])
def test_each_address_gets_each_notice_once_and_in_order(
    deliver, outbox, host, monkeypatch, capsys, status
):
    with FaoServer() as other:
        monkeypatch.setenv("KRAFTY_NOTIFY", f"{host.url}s3cret;{other.url}")
        host.post_status = status
        outbox.post("release", "first")
        deliver(outbox, Notice("failure", "second {{name}}"))

        assert (bodies(host), bodies(other)) == ([], ["first", "second {{name}}"])
        (problem,) = outbox.problems()
        assert problem.startswith("2 notices could not be delivered")
        kept = "".join(path.read_text() for path in outbox.path.iterdir())
        assert "s3cret" not in kept + capsys.readouterr().err

        host.post_status = 200
        deliver(outbox)
        deliver(outbox)
        assert bodies(host) == bodies(other) == ["first", "second {{name}}"]
    assert not outbox.problems()


def test_a_run_without_addresses_neither_adds_nor_discards(deliver, outbox, monkeypatch):
    outbox.post("release", "kept")
    monkeypatch.delenv("KRAFTY_NOTIFY")
    outbox.post("release", "for nobody")
    deliver(outbox, Notice("failure", "for nobody"))
    assert [notice.body for notice in outbox.waiting()] == ["kept"]


def test_a_failure_is_told_even_if_it_cannot_be_kept(deliver, outbox, state, host):
    state.path.write_text("a file where the folder should be")
    deliver(outbox, Notice("failure", "The disk is full."))
    assert bodies(host) == ["The disk is full."]


def test_a_late_notice_says_when_it_happened(deliver, outbox, host):
    then = datetime.now(UTC) - timedelta(days=30)
    deliver(outbox, Notice("failure", "old", then.isoformat()), Notice("release", "new"))
    assert [f"{then:%F}" in post["subject"] for post in host.posts] == [True, False]


def test_the_notice_of_a_running_refresh_is_no_problem_yet(outbox, state):
    with state.recorded_attempt():
        outbox.post("release", "The reports are being drawn.")
        assert not outbox.problems()
    assert outbox.problems()
