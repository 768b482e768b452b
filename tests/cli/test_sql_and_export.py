"""`krafty sql` and `krafty export` hand rows over, and harm no file."""

import csv
import shutil
import stat

import duckdb
import openpyxl
import pytest
from click.testing import CliRunner

from krafty_lib.cli import main
from krafty_lib.warehouse.database.definitions import public_tables
from krafty_lib.warehouse.opening import open_for_reading
from krafty_lib.warehouse.queries import export, row_files
from krafty_lib.warehouse.queries.export_names import names_as_enums
from tests.trade_tables import query, trade_rows, write_table


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    folder = tmp_path_factory.mktemp("loaded")
    rows = [*trade_rows(["=nuts"]), ("Turkey", "Peru", 2020, 5, "=nuts")]
    table = write_table(folder / "trade_flows.csv", rows)
    CliRunner().invoke(main, ["load", f"--source={table}", f"--db={folder}/krafty.duckdb"])
    return folder


@pytest.fixture
def loaded(original, tmp_path):
    return shutil.copytree(original, tmp_path, dirs_exist_ok=True) / "krafty.duckdb"


@pytest.mark.parametrize(
    "sql",
    [
        "delete from runs",
        "use memory; detach warehouse; attach 'krafty.duckdb' as w; delete from w.runs",
        "attach 'other.duckdb'",
        "copy (select 1) to 'krafty.duckdb' (format csv)",
        "/* plan */ explain analyze copy (select 1) to 'krafty.duckdb' (format csv)",
        "prepare p as copy (select 1) to 'krafty.duckdb' (format csv); execute p",
        "export database '.'",
        "set log_query_path = 'krafty.duckdb'; select 42",
        "pragma enable_profiling; pragma profiling_output = 'trade_flows.csv'; select 42",
        "call enable_logging(storage = 'file', storage_path = 'log.csv'); select 42",
        "create persistent secret s (type http, bearer_token 'a')",
        "create temp secret s (type http, bearer_token 'a')",
        "install excel",
        "from enable_profiling(save_location := 'trade_flows.csv'); select 42",
        "select 'Türkiye, Côte' from system.\"Enable_Logging\" /* é */ (storage_path = 'log.csv')",
        "from query('from enable_logging(storage_path = ''log.csv'')'); select 42",
        "create temp macro m() as table from enable_logging(storage_path = 'log.csv'); from m()",
        "with saved as (copy (select 1) to 'krafty.duckdb' (format csv)) from saved",
        "pivot (with c as (COPY (select 1 a) to 'a.csv') select 1 a from c) on a",
        "select 1; from \N{NO-BREAK SPACE}enable_logging(storage_path = 'log.csv'); select 42",
        "from /* a */ enable_logging -- b\n (storage_path = 'log.csv'); select 42",
        "explain analyze set log_query_path = 'krafty.duckdb'",
    ],
)
def test_sql_changes_no_file(krafty, loaded, sql, monkeypatch):
    monkeypatch.setenv("HOME", str(loaded.parent))

    def files():
        return {path: path.read_bytes() for path in loaded.parent.rglob("*") if path.is_file()}

    before = files()
    assert "read-only" in krafty("sql", sql, fails=True)
    assert files() == before


@pytest.mark.parametrize(
    "sql",
    [
        "create temp table t as from trade_flows; select max(year) from t",
        "set variable y = 2021; select getvariable('y')",
        "pivot (select year, tonnes from trade_flows) on year using sum(tonnes)",
        "explain from 'trade_flows.csv' where year = 2021",
        "select max(year) from 'trade_flows.csv'",
        "select max(year) from read_csv('trade_flows.csv'), range(2)",
        " -- copy this; set that\n(select 'Türkiye; copy', 2021 as \"copy\");\n-- the end",
        "select 2021 -- the end",
        "summarize select year from trade_flows",
        'describe select 1 as "2021"',
        "with copy as (select 'é', 2021 as Copy) select max(copy), min(copy.copy) from copy",
        """create temp table t as select 1 as "2021"; pragma table_info('t')""",
        """create temp view "2021" as select 1; pragma show_tables""",
        """create temp table t as select 1 as "2021"; call pragma_table_info('t')""",
    ],
)
def test_sql_that_only_reads_runs(krafty, loaded, sql):
    assert "2021" in krafty("sql", sql)


def test_an_export_never_replaces_the_source(krafty, loaded, original):
    before = (original / "trade_flows.csv").read_bytes()
    assert "source" in krafty("export", original, "--format", "csv", "--overwrite", fails=True)
    assert (original / "trade_flows.csv").read_bytes() == before
    assert not (original / "runs.csv").exists()


def test_an_export_replaces_only_its_own_untouched_files(krafty, loaded, tmp_path):
    command = ("export", "out", "--format", "csv", "--table", "runs")
    krafty(*command)
    runs = tmp_path / "out/runs.csv"
    runs.chmod(0o600)
    krafty(*command)
    assert stat.S_IMODE(runs.stat().st_mode) == 0o600

    runs.write_text("my notes")
    assert "out/runs.csv" in krafty(*command, fails=True)
    assert runs.read_text() == "my notes"
    krafty(*command, "--overwrite")
    assert "run_id" in runs.read_text()


def test_an_exported_csv_is_marked_as_utf8_and_holds_no_formula(krafty, loaded, tmp_path):
    krafty("export", "out", "--format", "csv", "--table", "trade_flows")
    path = tmp_path / "out/trade_flows.csv"
    assert path.read_bytes().startswith(b"\xef\xbb\xbfitem_code,")
    rows = list(csv.DictReader(path.read_text(encoding="utf-8-sig").splitlines()))
    assert "Türkiye" in {row["exporter"] for row in rows}
    assert {row["item"] for row in rows} == {"'=nuts"}
    assert duckdb.read_csv(str(path)).columns[0] == "item_code"


def test_a_workbook_has_a_sheet_for_each_table(krafty, loaded, tmp_path):
    krafty("export", "out", "--format", "xlsx")
    book = openpyxl.load_workbook(tmp_path / "out/krafty.xlsx")
    assert {"clusters", "runs", "trade_flows"} < set(book.sheetnames)
    _, *rows = book["trade_flows"].values
    assert set(rows) == set(query(loaded, "from trade_flows"))
    assert book["trade_flows"]["B2"].data_type == "s"


def test_a_table_too_long_for_a_sheet_is_refused(krafty, loaded, tmp_path, monkeypatch):
    monkeypatch.setattr(row_files, "MOST_ROWS_IN_A_SHEET", 5)
    assert "trade_flows" in krafty("export", "out", "--format", "xlsx", fails=True)
    assert list((tmp_path / "out").iterdir()) == []


def test_many_items_are_exported_as_the_views_give_them(krafty, in_sample, tmp_path, monkeypatch):
    monkeypatch.setattr(export, "_ITEMS_AT_ONCE", 1)
    krafty("export", "out")
    with open_for_reading(tmp_path / "krafty.duckdb") as con:
        for table in public_tables():
            written, view = con.read_parquet(f"out/{table}.parquet"), con.table(table)
            assert (written.columns, written.types) == (view.columns, view.types)
            if "item_code" in view.columns:
                view = view.filter("item_code in (15, 1058)")
            hashed = f"count(*), sum(hash({', '.join(view.columns)}))"
            assert written.aggregate(hashed).fetchall() == view.aggregate(hashed).fetchall(), table


def test_an_enum_of_names_has_no_item_that_is_not_exported(refreshed_sample):
    with open_for_reading(refreshed_sample / "krafty.duckdb") as con:
        with names_as_enums(con, [15]) as reader:
            names = reader.sql("select distinct enum_range(item) from export_view").fetchall()
        assert names == [(["Wheat"],)]
