"""The package as users install it, outside the checkout and with no Prefect set up."""

import json
import re
import shutil
from pathlib import Path

import pytest

from tests.installs import PROJECT, install, uv
from tests.processes import left_behind, run
from tests.trade_tables import query

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def from_wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    uv("build", "--out-dir", folder, PROJECT)
    return install(folder / "env", next(folder.glob("*.whl")))


@pytest.fixture(scope="module")
def from_git(tmp_path_factory):
    return install(tmp_path_factory.mktemp("git") / "env", f"git+{PROJECT.as_uri()}")


@pytest.fixture(scope="module")
def with_lowest_versions(tmp_path_factory):
    folder = tmp_path_factory.mktemp("lowest") / "env"
    return install(folder, PROJECT, "--resolution", "lowest-direct")


@pytest.mark.parametrize("installed", ["from_wheel", "from_git", "with_lowest_versions"])
def test_the_first_command_works_from_an_empty_folder(installed, request, tmp_path):
    folder = tmp_path / "empty"
    folder.mkdir()
    fresh = {"PREFECT_HOME": str(tmp_path / "prefect")}
    where = {"program": request.getfixturevalue(installed) / "krafty", "cwd": folder, "env": fresh}

    done = run("refresh", "--sample", **where)

    assert done.returncode == 0, done.stderr
    assert [line for line in done.stderr.splitlines() if not line.endswith(("...", "%"))] == []
    assert not left_behind(folder)
    for years in ("2022*2023", "2010*2023"):
        assert len(list(folder.glob(f"reports/*{years}.html"))) == 1
    suggested = re.search(r'krafty sql "(.*)"', done.stdout)[1]
    assert len(json.loads(run("sql", suggested, "--format", "json", **where).stdout)) > 3


def test_the_wheel_has_one_top_level_name(from_wheel):
    (record,) = from_wheel.parent.glob("lib/*/site-packages/krafty-*/top_level.txt")
    assert record.read_text().split() == ["krafty_lib"]


def test_a_duckdb_1_2_client_reads_everything(refreshed_sample, tmp_path):
    python = install(tmp_path / "env", "duckdb==1.2.2") / "python"
    db = shutil.copy(refreshed_sample / "krafty.duckdb", tmp_path)
    public = "schema_name = 'main' and not internal and database_name = current_database()"
    tables = query(Path(db), f"select distinct table_name from duckdb_columns() where {public}")
    macros = query(Path(db), f"select function_name from duckdb_functions() where {public}")
    queries = [f"from {name}" for (name,) in tables]
    arguments = {
        "compare_periods": "'wheat', 2008, 2010, 2021, 2023",
        "country_brief": "'Egypt'",
        "supply_origins": "'wheat', 2021",
        "supply_loss": "'wheat', 2021, ['Russia', 'Ukraine']",
        "similar_countries": "'Egypt', in_year := 2021",
    }
    queries += [f"from {name}({arguments.get(name, '1058, 2010, 2023')})" for (name,) in macros]
    queries += [path.read_text() for path in sorted(PROJECT.glob("sql/examples/*.sql"))]
    script = (
        "import duckdb, json, sys; con = duckdb.connect(sys.argv[1], read_only=True); "
        "con.execute('set enable_progress_bar = false'); "
        "print([len(con.execute(sql).fetchall()) for sql in json.loads(sys.argv[2])])"
    )
    done = run("-c", script, db, json.dumps(queries), program=python, cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout) == [len(query(Path(db), sql)) for sql in queries]
