import sys

import pytest

from krafty_lib.errors import KraftyError
from tests.processes import left_behind, run, wait_until
from tests.trade_tables import published_tables

pytestmark = pytest.mark.slow

SAMPLE = {"sample": True, "items": [1058, 15]}


@pytest.fixture(scope="module")
def expected(refreshed_sample):
    return published_tables(refreshed_sample / "krafty.duckdb")


def test_a_plain_script_fits_in_a_pool_and_gives_the_same_tables(tmp_path, db, expected):
    (tmp_path / "script.py").write_text(
        f"from krafty_lib.flows import refresh\nrefresh(**{SAMPLE}, workers=2, reports=None)"
    )
    done = run("script.py", program=sys.executable, cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    assert "Traceback" not in done.stderr
    wait_until(lambda: not left_behind(tmp_path))
    assert published_tables(db) == expected


def test_the_users_process_pool_gives_the_same_tables(prefect_api, db, expected):
    from prefect.task_runners import ProcessPoolTaskRunner

    from krafty_lib.flows import refresh

    refresh.with_options(task_runner=ProcessPoolTaskRunner(1))(db, **SAMPLE, reports=None)
    assert published_tables(db) == expected


def test_a_dask_cluster_gives_the_same_tables(refresh, db, expected):
    from distributed import Client, LocalCluster, get_task_stream

    options = {"n_workers": 2, "threads_per_worker": 1, "dashboard_address": None}
    with (
        LocalCluster(host="127.0.0.1", **options) as cluster,
        Client(cluster) as client,
        get_task_stream(client) as ran,
    ):
        refresh(**SAMPLE, dask=cluster.scheduler_address)
    assert len(ran.data) >= 2
    assert published_tables(db) == expected


def test_a_dask_scheduler_that_is_down_is_named(refresh, table):
    with pytest.raises(KraftyError, match="Can't reach a Dask scheduler"):
        refresh(source=table, all_items=True, dask="tcp://127.0.0.1:9")
