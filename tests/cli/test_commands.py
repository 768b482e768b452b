import csv
import io
import json
import os
import pty
import subprocess
import sys

import duckdb
import pytest

from tests import processes
from tests.fao.fao_server import FaoServer
from tests.trade_tables import query, trade_rows, write_table

# Commands, and the libraries that would take longer to import than they take to run.
UNWANTED = [
    ([["sql", "select 1"], ["country", "Poland"], ["items"], ["status"]], {"numpy", "filelock"}),
    ([["export", "out", "--table", "runs"], ["load", "--sample"]], {"prefect", "sklearn"}),
]


@pytest.mark.usefixtures("in_sample")
class TestOnTheSample:
    def test_sql_in_each_format(self, krafty, tmp_path):
        sql = "select country, 1.5 as x from cluster_assignments where iso3 = 'CIV' limit 1"
        assert "Côte d'Ivoire" in krafty("sql", sql)
        assert krafty("sql", sql, "--format", "CSV") == "country,x\nCôte d'Ivoire,1.5\n"
        (tmp_path / "q.sql").write_text(f"-- saved on Windows\r\n{sql};", encoding="utf-8-sig")
        as_json = krafty("sql", "-f", "q.sql", "--format", "json")
        assert json.loads(as_json) == [{"country": "Côte d'Ivoire", "x": 1.5}]

    def test_a_terminal_wraps_long_text_and_keeps_it_as_it_is(self, tmp_path):
        screen, terminal = pty.openpty()
        sql = "select 1 as a, 2 as a, null as b, repeat('word ', 40) || '[bold]end' as reason"
        environment = os.environ | {"COLUMNS": "60"}
        subprocess.run(
            [processes.KRAFTY, "sql", sql],
            stdout=terminal,
            cwd=tmp_path,
            env=environment,
            check=True,
        )
        shown = os.read(screen, 10_000).decode()
        os.close(screen)
        os.close(terminal)
        assert (shown.count("word"), "[bold]end" in shown) == (40, True)

    def test_csv_cells_stay_text(self, krafty):
        out = krafty("sql", "select '=1+1' a, '-x' a, -1 b, 'a=b' c", "--format", "csv")
        assert list(csv.reader(io.StringIO(out)))[1] == ["'=1+1", "'-x", "-1", "a=b"]

    @pytest.mark.parametrize("statement", ["show tables", "describe clusters", "summarize runs"])
    @pytest.mark.parametrize("style", ["table", "csv", "json"])
    def test_sql_that_is_no_select(self, krafty, statement, style):
        assert "name" in krafty("sql", statement, "--format", style)

    def test_items_are_searched(self, krafty):
        listed = krafty("items", "WHEAT")
        assert "1986-2023" in listed
        assert "chicken" not in listed

    def test_export_writes_the_chosen_rows(self, krafty, tmp_path):
        krafty("export", "out", "--table", "clusters", "--item", "wheat")
        exported = duckdb.read_parquet(str(tmp_path / "out/clusters.parquet")).order("all")
        wheat = "from clusters where item_code = 15 order by all"
        assert exported.fetchall() == query(tmp_path / "krafty.duckdb", wheat)

    def test_periods_are_compared_as_the_macro_does_and_crossed_by_their_last_years(
        self, krafty, tmp_path
    ):
        out = krafty("compare", "2021-2023", "2008-2010", "--item", "wheat")
        db = tmp_path / "krafty.duckdb"
        ((mean,),) = query(
            db,
            """select krafty_internal.quantity(from_amount, unit)
            from compare_totals(15, '2008-2010', '2021-2023')""",
        )
        assert f"from {mean} to" in " ".join(out.split())
        sides = "select distinct side, from_year, to_year from cross_year_clusters order by 1"
        assert query(db, sides) == [("export", 2010, 2023), ("import", 2010, 2023)]
        report = (tmp_path / out.split("Report: ")[1].strip()).with_suffix(".md")
        ((largest_mover,),) = query(
            db,
            """select short_name from compare_years(15, '2008-2010', '2021-2023')
            where change = 'moved' and verdict = 'confirmed'
            order by amount_changed desc limit 1""",
        )
        assert largest_mover in report.read_text(encoding="utf-8")
        assert f"\n# {out.splitlines()[0]}\n" in report.read_text(encoding="utf-8")

        written = db.stat().st_ino
        assert krafty("compare", "2008-2010", "2021-2023", "--item", "wheat") == out
        assert db.stat().st_ino == written

    @pytest.mark.parametrize(
        ("arguments", "message"),
        [
            (["compare", 2010, 2031], "for 2031; it runs from 1986 to 2023"),
            (["compare", 2010, 2010], "two different years"),
            (["country", "congo"], "Democratic Republic of the Congo"),
            (["country", "Polnd"], "Poland"),
            (["drop", "maize"], "no item 'maize'"),
            (["export", "out", "--table", "x"], "Choose from: analyses"),
            (["sql", "from cluster"], 'Did you mean "clusters"'),
            (["sql"], "Give a query"),
            (["serve"], "--fao"),
            (["serve", "--fao", "--cron", "monthly"], "no cron expression"),
            (["refresh", "--fao", "--sample"], "one of --fao"),
            (["refresh", "--k", "0"], "from 1 up"),
            (["refresh", "--years", "last"], "Can't read 'last'"),
            (["status", "--db", "other.duckdb"], "no warehouse at other.duckdb"),
        ],
    )
    def test_a_mistake_gets_one_message(self, krafty, arguments, message):
        assert message in krafty(*arguments, fails=True)

    def test_a_command_imports_only_what_it_needs(self, tmp_path):
        script = f"""if True:
            import sys
            from krafty_lib.cli import main
            for commands, unwanted in {UNWANTED!r}:
                for arguments in commands:
                    main(arguments, standalone_mode=False)
                assert not unwanted & set(sys.modules), unwanted & set(sys.modules)"""
        done = processes.run("-c", script, program=sys.executable, cwd=tmp_path)
        assert done.returncode == 0, done.stderr


@pytest.mark.usefixtures("in_table")
def test_drop_keeps_flows_and_other_items(krafty, tmp_path):
    krafty("drop", "nuts")
    db = tmp_path / "krafty.duckdb"
    assert query(db, "select distinct item from cluster_assignments") == [("seeds",)]
    assert query(db, "select count(distinct item) from trade_flows") == [(2,)]


@pytest.mark.usefixtures("in_table")
def test_status_tells_of_success_failure_and_staleness(krafty, tmp_path):
    krafty("refresh", "--source", "missing.csv", "--db", "new.duckdb", fails=True)
    assert "missing.csv" in krafty("status", "--db", "new.duckdb")
    write_table(tmp_path / "trade.csv", trade_rows(["nuts", "seeds"], range(2019, 2023)))
    krafty("load")
    status = krafty("status")
    assert "Last success: 20" in status
    assert "STALE: Newer data was loaded" in status


@pytest.mark.usefixtures("prefect_api")
def test_the_command_line_beats_variables_which_beat_the_file(
    krafty, in_bare_schema, tmp_path, monkeypatch
):
    in_bare_schema.rename(tmp_path / "mine.duckdb")
    write_table(tmp_path / "trade.csv", trade_rows(["tiger nuts", "seeds", "twigs"]))
    (tmp_path / "krafty.toml").write_text(
        'db = "mine.duckdb"\nfao = true\nall_items = true\nyears = [2019, 2021]\nseed = 1\n'
        '[sql]\nformat = "csv"'
    )
    monkeypatch.setenv("KRAFTY_ITEM", "tiger nuts;seeds")
    monkeypatch.setenv("KRAFTY_SEED", "2")
    krafty("refresh", "--source", "trade.csv", "--seed", 3, "--no-reports")
    assert krafty("sql", "select item, seed, years[2] y from analyses order by 1").splitlines() == [
        "item,seed,y",
        "seeds,3,2021",
        "tiger nuts,3,2021",
    ]


def test_a_misspelt_setting_is_named(krafty, tmp_path):
    (tmp_path / "krafty.toml").write_text('recipie = "paper"')
    assert "Did you mean recipe?" in krafty("status", fails=True)


def test_the_shell_completes_commands(tmp_path):
    asked = {"_KRAFTY_COMPLETE": "bash_complete", "COMP_WORDS": "krafty ref", "COMP_CWORD": "1"}
    assert processes.run(cwd=tmp_path, env=asked).stdout == "plain,refresh\n"
    assert "_KRAFTY_COMPLETE" in processes.run("completion", "bash", cwd=tmp_path).stdout


@pytest.mark.usefixtures("in_bare_schema")
def test_a_password_fills_the_warehouse_again_but_is_not_in_it(krafty, tmp_path):
    def publish(last_year):
        table = write_table(tmp_path / "nuts.csv", trade_rows(years=range(2019, last_year + 1)))
        server.put("nuts.csv", table.read_bytes())

    with FaoServer() as server:
        publish(2020)
        krafty("load", "--source", server.url.replace("//", "//me:s3cret@") + "nuts.csv?key=s3cret")
        publish(2021)
        assert "2019 to 2021" in krafty("load")
        assert "Authorization" in server.requests[-1].headers
    assert "s3cret" not in krafty("sql", "from krafty_internal.current_source, runs")
    kept = tmp_path / "krafty.duckdb.state/urls.json"
    assert kept.stat().st_mode & 0o077 == 0
    kept.unlink()
    assert "Give the whole address" in krafty("load", fails=True)


@pytest.mark.usefixtures("in_bare_schema")
def test_one_option_takes_several_files(krafty, tmp_path):
    files = [write_table(tmp_path / f"{y}.csv", trade_rows(years=[y])) for y in (2019, 2020, 2021)]
    assert "2019 to 2021, from 3 files" in krafty("load", "--source", *files)
