import json
import os
import shutil
import sys
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

from krafty_lib.errors import KraftyError
from krafty_lib.warehouse.queries.health import find_problems
from krafty_lib.warehouse.state.folder import StateFolder
from tests.processes import run

MONTH = timedelta(days=35)


@pytest.fixture
def state(refreshed_sample, tmp_path):
    state = StateFolder(Path(shutil.copy(refreshed_sample / "krafty.duckdb", tmp_path)))
    state.record("success")
    return state


def problems(state):
    return " ".join(find_problems(state.db, MONTH))


def in_another_process(state, code):
    script = (
        "import os, pathlib, resource\n"
        "from krafty_lib.warehouse.state.folder import StateFolder\n"
        f"state = StateFolder(pathlib.Path({str(state.db)!r}))\n{code}"
    )
    return run("-c", script, program=sys.executable, cwd=state.db.parent)


def test_the_check_fails_from_a_failure_until_the_next_success(state, krafty):
    assert "Health:       good" in krafty("status", "--check")
    with pytest.raises(KraftyError), state.recorded_attempt():
        raise KraftyError("FAO is down.")

    krafty("status", "--check", fails=True)
    assert "Problem:      The last attempt failed. FAO is down." in krafty("status")
    with state.recorded_attempt():
        assert "Refreshing:" in krafty("status")
    assert "Last failure:" in krafty("status", "--check")


@pytest.mark.parametrize(
    ("activity", "cause"), [("started", "stopped before it finished"), ("serving", "was killed")]
)
def test_a_killed_refresh_or_schedule_is_a_problem(state, activity, cause):
    in_another_process(state, f"with state.under_way({activity!r}): os.kill(os.getpid(), 9)")
    assert cause in problems(state)
    with state.recorded_attempt():
        assert cause in problems(state)
    assert not problems(state)
    assert cause in state.last_failure().message


def test_refreshes_under_way_are_no_problem(state):
    with state.under_way("serving"), state.recorded_attempt(), state.recorded_attempt():
        assert not problems(state)
    assert not state.last_failure()


def test_a_failure_is_recorded_even_if_not_a_byte_can_be_written(state):
    done = in_another_process(
        state,
        "resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))\n"
        "with state.recorded_attempt(): raise ValueError('the first cause')",
    )
    assert done.stderr.endswith("ValueError: the first cause\n")
    assert "disk full" in problems(state)


def test_room_for_a_copy_of_the_warehouse_is_not_enough(state, monkeypatch):
    usage = shutil.disk_usage(state.path)._replace(free=2 * state.db.stat().st_size)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: usage)
    assert f"{usage.free / 1e6:.0f} MB free" in problems(state)


@pytest.mark.parametrize("content", ["", "{", "[]", '{"at": 1}'])
@pytest.mark.parametrize("name", ["started", "failure"])
def test_a_damaged_record_counts_as_a_failure(state, name, content):
    path = state.path / f"{name}.json"
    path.write_text(content)
    os.utime(path, (datetime.now(UTC).timestamp(),) * 2)
    assert "The last attempt failed" in problems(state)
    with state.recorded_attempt():
        pass
    assert not problems(state)


def test_a_schedule_that_fell_silent_is_a_problem(state, krafty):
    at = f"{datetime.now(UTC) - timedelta(days=40):%F %T} UTC"
    (state.path / "success.json").write_text(json.dumps({"at": at, "message": ""}))
    assert f"No refresh has succeeded since {at[:16]}" in problems(state)
    krafty("status", "--check", "--max-age", 41)


def test_a_warehouse_without_its_state_folder_speaks_for_itself(state):
    shutil.rmtree(state.path)
    assert not problems(state)
