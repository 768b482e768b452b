"""The Prefect server that a command starts for itself."""

import os
import signal
import socket
import sqlite3
import sys
import time
from contextlib import closing

import pytest

from tests.processes import left_behind, run, started, wait_until
from tests.trade_tables import trade_rows, write_table

pytestmark = pytest.mark.slow


@pytest.fixture
def fresh(tmp_path):
    write_table(tmp_path / "trade.csv", trade_rows())
    return {"cwd": tmp_path, "env": {"PREFECT_HOME": str(tmp_path / "home")}}


@pytest.mark.parametrize("stop", [signal.SIGKILL, signal.SIGINT])
def test_a_stop_while_it_starts_leaves_no_orphan_and_a_sound_database(fresh, tmp_path, stop):
    command, database = ("refresh", "--source", "trade.csv"), tmp_path / "home" / "prefect.db"
    with started(*command, **fresh) as process:
        wait_until(database.exists)
        os.killpg(process.pid, stop)
        assert "Traceback" not in process.communicate()[1]
    wait_until(lambda: not left_behind(tmp_path))

    servers = set()
    with started(*command, **fresh) as process:
        while process.poll() is None:
            servers |= {tuple(each) for each in left_behind(tmp_path) if "--port" in each}
            time.sleep(0.2)
        assert process.returncode == 0, process.stderr.read()
    assert (len(servers), left_behind(tmp_path)) == (1, [])
    with closing(sqlite3.connect(database)) as con:
        assert con.execute("select state_type from flow_run").fetchall() == [("COMPLETED",)]
        assert con.execute("select 1 from log where message like 'Published run%'").fetchall()
        assert con.execute("select 1 from task_run where name = 'publish'").fetchall()


def test_the_flows_can_be_imported_in_an_asyncio_task(fresh):
    script = "import asyncio\nasync def main(): import krafty_lib.flows\nasyncio.run(main())"
    done = run("-c", script, program=sys.executable, **fresh)
    assert (done.returncode, done.stderr) == (0, "")


def test_python_gets_a_temporary_server_under_a_profile_of_ones_own(fresh, tmp_path):
    (tmp_path / "home").mkdir()
    (tmp_path / "home" / "profiles.toml").write_text('active = "own"\n[profiles.own]\n')
    script = "from krafty_lib.flows import refresh; refresh(source='trade.csv', reports=None)"
    done = run("-c", script, program=sys.executable, **fresh)
    assert done.returncode == 0, done.stderr


def test_a_port_in_use_is_named(fresh):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        done = run("serve", "--source", "trade.csv", "--port", port, **fresh)
    assert (done.returncode, f"port {port} is in use" in done.stderr) == (1, True)


def test_a_damaged_database_is_named(fresh, tmp_path):
    (tmp_path / "home").mkdir()
    (tmp_path / "home" / "prefect.db").write_text("no database" * 100)
    done = run("refresh", "--source", "trade.csv", **fresh)
    assert done.returncode == 1
    assert str(tmp_path / "home") in done.stderr
    assert "not a database" in done.stderr
