"""What each release wrote, documented and registered with Prefect still works."""

import hashlib
import shutil
import signal
import subprocess

import duckdb
import pytest

from krafty_lib.warehouse.database.format import SCHEMA_VERSION
from tests.examples import run_commands, run_python, run_queries
from tests.installs import PROJECT, install
from tests.processes import KRAFTY, left_behind, read_until, run, started, wait_until
from tests.trade_tables import query, trade_rows, write_table

pytestmark = pytest.mark.slow

RELEASES = {"0.1.0": "7ff4e15", "0.2.0": "cf8e874"}
# Later releases need the names of the last four.
OWN_RELATIONS = """
    create table my_notes as select 'POL' as iso3, 'watch' as note;
    create view my_view as select * from cluster_assignments join my_notes using (iso3);
    create macro my_double(x) as 2 * x;
    create table domestic_supply as select 'mine' as note;
    create view supply_origins as select upper(note) as note from domestic_supply;
    create table settled_routes as select 'also mine' as note;
    create table krafty_internal.production as select 'among theirs' as note;
"""
PUBLIC_COLUMNS = """
    select table_name, list(column_name order by column_index) from duckdb_columns()
    where schema_name = 'main' and database_name = current_database() and not internal
    group by table_name
"""
# What a release stored, as opposed to worked out from it: an upgrade keeps these value for value.
STORED = {
    "cluster_assignments": "*",
    "assignment_history": "*",
    "cross_year_clusters": "*",
    "scree": "*",
    "runs": "*",
    "my_notes": "*",
    "my_view": "*",
    "domestic_supply": "*",
    "supply_origins": "*",
    "trade_flows": "item_code, year, exporter_code, importer_code, exporter_tonnes",
    "analyses": "item_code, measure, reported_by, recipe, k, seed, years",
}


@pytest.fixture(scope="module", params=RELEASES)
def release(tmp_path_factory, request):
    """The released source, with its command as `env/bin/krafty`."""
    folder = tmp_path_factory.mktemp("release")
    archive = subprocess.check_output(["git", "archive", RELEASES[request.param]], cwd=PROJECT)
    subprocess.run(["tar", "-x"], input=archive, cwd=folder, check=True)
    install(folder / "env", folder)
    return folder


@pytest.fixture(scope="module")
def run_released(release, prefect_api):
    def run_command(folder, *arguments):
        program, env = release / "env/bin/krafty", {"PREFECT_API_URL": prefect_api}
        done = run(*arguments, program=program, cwd=folder, env=env)
        assert done.returncode == 0, done.stderr

    return run_command


@pytest.fixture(scope="module")
def old_folder(run_released, tmp_path_factory):
    folder = tmp_path_factory.mktemp("old")
    run_released(folder, "refresh", "--sample", "--item", 1058, "--item", 15)
    run_released(folder, "compare", 2010, 2023, "--item", 1058)
    with duckdb.connect(folder / "krafty.duckdb") as con:
        con.execute(OWN_RELATIONS)
    return folder


@pytest.fixture
def db(old_folder, tmp_path):
    return shutil.copytree(old_folder, tmp_path, dirs_exist_ok=True) / "krafty.duckdb"


def checksum(path):
    return hashlib.sha256(path.read_bytes()).hexdigest()


def as_stored(db, sql):
    """`query` would read an old file through an upgraded copy."""
    with duckdb.connect(db, read_only=True) as con:
        return con.execute(sql).fetchall()


def schema_version(db):
    return as_stored(db, "select schema_version from krafty_internal.format")[0][0]


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        (["sql", "select note, my_double(year) from my_view"], "4046"),
        (["sql", "select reason from compare_years('wheat', 2010, 2023)"], "imports"),
        (["sql", "from supply_origins"], "MINE"),
        (["sql", "from settled_routes"], "also mine"),
        (["sql", "from krafty_internal.my_production"], "among theirs"),
        (["sql", "from krafty_own.domestic_supply where iso3 = 'UKR'"], "Ukraine"),
        (["country", "Egypt"], "Wheat"),
        (["shocks", "--item", "wheat"], "Ukraine"),
        (["items"], "1986-2023"),
        (["status"], "Wheat"),
        (["export", "out"], "cluster_assignments.parquet"),
        (["report"], "index.html"),
    ],
)
def test_a_reading_command_works_and_changes_no_file(krafty, old_folder, command, expected):
    db = old_folder / "krafty.duckdb"
    before = checksum(db)
    assert expected in krafty(*command, "--db", db)
    assert checksum(db) == before


@pytest.mark.parametrize(
    "command", [["load"], ["drop", "wheat"], ["compare", 2013, 2015], ["refresh"]]
)
def test_a_writing_command_upgrades_the_file(krafty, db, command):
    krafty(*command)
    assert schema_version(db) == SCHEMA_VERSION
    assert query(db, "select count(*) from my_view where item_code = 1058") == [(38,)]
    assert "MINE" in krafty("sql", "from supply_origins")


def test_nothing_is_missing_after_the_migration(krafty, db, old_folder):
    old = old_folder / "krafty.duckdb"
    krafty("load")

    columns = dict(as_stored(db, PUBLIC_COLUMNS))
    for table, old_columns in as_stored(old, PUBLIC_COLUMNS):
        assert set(old_columns) <= set(columns[table]), table
        counted = f"select count(*) > 0 from {table}"
        assert as_stored(db, counted) == as_stored(old, counted), table
        if table in STORED:
            chosen = STORED[table].replace("*", ", ".join(f'"{name}"' for name in old_columns))
            rows = f"select {chosen} from {table}"
            assert set(as_stored(old, rows)) <= set(as_stored(db, rows)), table


def test_the_first_refresh_refits_keeps_the_old_clusters_and_says_why(krafty, db):
    assignments = "select item_code, year, country_code, cluster_id, cluster_name from "
    old = set(query(db, assignments + "cluster_assignments"))
    compared = "select distinct item_code, from_year, to_year, side from cross_year_clusters"
    pairs = set(query(db, compared))

    assert "assignment_history" in krafty("refresh")

    assert set(query(db, assignments + "assignment_history where not is_current")) == old
    new = set(query(db, assignments + "cluster_assignments"))
    assert new != old
    assert {row[:4] for row in new} & {row[:4] for row in old}, "ids are taken over by overlap"
    assert query(db, "from assignment_revisions") == []
    assert set(query(db, compared)) >= pairs != set()


def test_old_clusters_are_not_mixed_with_later_flows(run_released, release, krafty, tmp_path):
    table = write_table(tmp_path / "nuts.csv", trade_rows())
    run_released(tmp_path, "refresh", "--source", table, "--no-reports")
    write_table(table, trade_rows(years=range(2019, 2023)))
    run_released(tmp_path, "load")
    moves = "from compare_years('nuts', 2019, 2021)"

    assert "2021" in krafty("sql", "select max(year) from cluster_assignments")
    if schema_version(tmp_path / "krafty.duckdb") == 1:  # it kept no routes beside the clusters
        assert "refresh" in krafty("sql", moves, fails=True)
        assert "its clusters have no amounts" in krafty("status")
    else:
        assert "2021" in krafty("sql", "select max(year) from export_view")
    krafty("refresh", "--no-reports")
    assert "stayed" in krafty("sql", moves)


@pytest.mark.parametrize("release", ["0.2.0"], indirect=True)
def test_an_item_that_was_refused_stays_out_until_it_is_accepted(
    run_released, release, krafty, tmp_path
):
    rows = trade_rows(["nuts", "seeds"])
    table = write_table(tmp_path / "trade.csv", rows)
    run_released(tmp_path, "refresh", "--source", table, "--all-items", "--no-reports")
    write_table(table, [row for row in rows if row[-1] == "seeds" or row[0] == "BRA"])
    with pytest.raises(AssertionError, match="--allow-shrink"):
        run_released(tmp_path, "refresh", "--no-reports")
    sellers = "select distinct country from export_view where item = 'nuts'"

    assert "krafty accept" in krafty("refresh", "--no-reports", fails=True)
    assert len(query(tmp_path / "krafty.duckdb", sellers)) == 3
    krafty("accept")
    assert query(tmp_path / "krafty.duckdb", sellers) == [("Brazil",)]


@pytest.mark.parametrize("command", [["load"], ["items"]])
def test_a_kill_in_the_middle_of_the_migration_loses_nothing(krafty, db, tmp_path, command):
    before = checksum(db)
    env = {"KRAFTY_CACHE_DIR": str(tmp_path / "cache")}
    with started(*command, cwd=tmp_path, env=env):
        # The draft has a log once the migration has written its first part.
        wait_until(lambda: list(tmp_path.rglob("*.wal")), pause=0.002)
    wait_until(lambda: not left_behind(tmp_path))

    assert checksum(db) == before
    assert run(*command, cwd=tmp_path, env=env).returncode == 0
    assert "2023" in krafty("sql", "select max(year) from my_view")


def test_the_released_examples_still_run(release, krafty, db, tmp_path):
    krafty("refresh")
    (tmp_path / "sql").symlink_to(release / "sql")
    for example in sorted(release.glob("sql/examples/*.sql")):
        query(db, example.read_text(encoding="utf-8"))
    for page in [release / "README.md", *sorted(release.glob("docs/*.md"))]:
        run_queries(page, db)
        run_commands(page, krafty)
        run_python(page)


def test_a_deployment_that_the_release_registered_still_runs(release, prefect_api, tmp_path):
    from prefect import get_client

    table = write_table(tmp_path / "nuts.csv", trade_rows())
    where = {"cwd": tmp_path, "env": {"PREFECT_API_URL": prefect_api}}
    with started("serve", "--source", table, program=release / "env/bin/krafty", **where) as serve:
        deployment = read_until(serve.stdout, "Prefect UI").strip().rpartition("/")[2]
        read_until(serve.stdout, "Warehouse:")
        serve.send_signal(signal.SIGINT)
        serve.communicate()
    write_table(table, trade_rows(years=range(2019, 2023)))

    with get_client(sync_client=True) as client:
        flow_run = client.create_flow_run_from_deployment(deployment)
        run("flow-run", "execute", flow_run.id, program=KRAFTY.with_name("prefect"), **where)
        state = client.read_flow_run(flow_run.id).state

    assert state.is_completed(), state.message
    assert query(tmp_path / "krafty.duckdb", "select max(year) from clusters") == [(2022,)]
