"""A refresh that is killed, interrupted or starved of disk, as real processes."""

import os
import resource
import shutil
import signal
import time
from contextlib import ExitStack

import psutil
import pytest

from krafty_lib.warehouse.state.folder import StateFolder
from tests.processes import PATIENCE_SECONDS, left_behind, read_until, run, started, wait_until
from tests.trade_tables import groups, query, trade_rows, write_table

pytestmark = pytest.mark.slow

ITEMS = ["nuts", "seeds"]


@pytest.fixture
def with_server(prefect_api, tmp_path):
    return {"cwd": tmp_path, "env": {"PREFECT_API_URL": prefect_api}}


@pytest.fixture
def outdated(in_table, table):
    """A warehouse and reports up to 2021, whose source has since gained 2022."""
    write_table(table, trade_rows(ITEMS, range(2019, 2023), switched=[2022]))


def with_other_items(count):
    return trade_rows([*ITEMS, *(f"item {n}" for n in range(count))], range(2019, 2023))


def files_in(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.is_file()}


@pytest.mark.usefixtures("outdated")
def test_a_kill_at_any_point_leaves_the_old_or_the_new(db, tmp_path, refresh, with_server):
    reports, state = tmp_path / "reports", StateFolder(db)
    old_db, old_groups = db.read_bytes(), groups(db)
    old_reports = shutil.copytree(reports, tmp_path / "old reports")

    def start_again():
        db.write_bytes(old_db)
        shutil.rmtree(reports)
        shutil.copytree(old_reports, reports)

    with started("refresh", **with_server) as process:
        wait_until(state.draft.exists, pause=0.002)
        began = time.monotonic()
        wait_until(lambda: not state.running())
        duration = time.monotonic() - began
        assert process.wait() == 0
    new_groups, new_reports = groups(db), files_in(reports)

    outcomes = []
    for point in [*range(8), "published"]:
        start_again()
        inode = db.stat().st_ino
        with started("refresh", **with_server):
            wait_until(state.draft.exists, pause=0.002)
            if point == "published":
                wait_until(lambda inode=inode: db.stat().st_ino != inode, pause=0.002)
            else:
                time.sleep(duration * point / 8)
        outcomes.append([old_groups, new_groups].index(groups(db)))
        for page in reports.glob("*.html"):
            assert page.read_text(encoding="utf-8").rstrip().endswith("</html>")

        refresh(reports=reports)
        assert groups(db) == new_groups
        assert files_in(reports).keys() == new_reports.keys()
        assert "2022" in (reports / "index.html").read_text(encoding="utf-8")
        assert not state.draft.exists()
        assert not state.fits.exists()
    assert set(outcomes) == {0, 1}
    assert "stopped before it finished" in state.last_failure().message


@pytest.mark.parametrize("stop", [signal.SIGKILL, signal.SIGINT, signal.SIGTERM])
def test_no_server_or_worker_stays_and_finished_fits_are_kept(db, tmp_path, refresh, stop):
    state = StateFolder(db)
    with started("refresh", "--sample", "--all-items", "--workers", 2, cwd=tmp_path) as process:
        wait_until(lambda: any(state.fits.glob("*/*")))
        assert len(left_behind(tmp_path)) >= 4
        # A terminal sends Ctrl-C to the whole group; `kill` reaches the one process.
        (os.killpg if stop == signal.SIGINT else os.kill)(process.pid, stop)
        _, errors = process.communicate(timeout=PATIENCE_SECONDS)
    wait_until(lambda: not left_behind(tmp_path))
    assert process.returncode != 0
    assert "Traceback" not in errors
    assert not db.exists()
    if stop == signal.SIGINT:
        assert "kept from an interrupted run" in refresh(sample=True, all_items=True).summary


def test_a_killed_worker_ends_the_run_with_a_message(db, tmp_path, with_server):
    def worker_of(process):
        children = psutil.Process(process.pid).children()
        return next((child for child in children if "spawn_main" in str(child.cmdline())), None)

    with started("refresh", "--sample", "--all-items", "--workers", 2, **with_server) as process:
        wait_until(lambda: worker_of(process)).kill()
        _, errors = process.communicate(timeout=PATIENCE_SECONDS)
    assert (process.returncode, "Traceback" in errors) == (1, False)
    assert "A worker was lost" in errors
    assert not db.exists()


@pytest.mark.usefixtures("outdated")
@pytest.mark.parametrize(
    ("command", "stage", "delay"),
    [
        *(("load", "Storing the flows", delay) for delay in (0, 0.002, 0.01, 0.03)),
        *(("refresh", stage, 0) for stage in ("Storing the flows", "Clustering")),
    ],
)
def test_ctrl_c_ends_a_command_and_changes_nothing(db, table, with_server, command, stage, delay):
    before = db.read_bytes()
    write_table(table, with_other_items(500))
    with started(command, **with_server) as process:
        read_until(process.stderr, stage)
        time.sleep(delay)
        os.killpg(process.pid, signal.SIGINT)
        _, errors = process.communicate(timeout=PATIENCE_SECONDS)
    assert (process.returncode, errors.splitlines()[-1]) == (130, "Interrupted.")
    assert "Traceback" not in errors
    assert db.read_bytes() == before
    assert not StateFolder(db).draft.exists()


@pytest.mark.usefixtures("outdated")
@pytest.mark.parametrize("room", [0.5, 1.0])
def test_a_full_disk_keeps_the_old_warehouse(db, refresh, with_server, table, room):
    before = db.read_bytes()
    write_table(table, with_other_items(2000))

    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (int(len(before) * room),) * 2)

    done = run("refresh", preexec_fn=limit_file_size, **with_server)
    assert done.returncode == 1
    assert "File too large" in done.stderr
    assert "Traceback" not in done.stderr
    assert db.read_bytes() == before
    assert not StateFolder(db).draft.exists()
    assert refresh().n_fitted == len(ITEMS)


def test_two_refreshes_at_once_take_turns(db, table, with_server):
    arguments = ["refresh", "--source", table, "--no-reports", "--item"]
    with ExitStack() as stack:
        with StateFolder(db).write_lock():
            both = [
                stack.enter_context(started(*arguments, item, **with_server))
                for item in ("nuts", "seeds")
            ]
            for process in both:
                read_until(process.stderr, "waiting for it")
        assert [process.wait() for process in both] == [0, 0]
    assert query(db, "select item from analyses order by 1") == [("nuts",), ("seeds",)]
    assert query(db, "select is_new_source from runs order by run_id") == [(True,), (False,)]


def test_a_prefect_server_that_is_down_is_named_in_the_status(tmp_path):
    down = {"PREFECT_API_URL": "http://127.0.0.1:9/api"}
    done = run("refresh", "--sample", cwd=tmp_path, env=down)
    assert done.returncode == 1
    assert done.stderr.startswith("Error: Can't reach the Prefect server")
    assert "Can't reach the Prefect server" in run("status", cwd=tmp_path).stdout
