import shutil

import duckdb
import pytest

from tests.trade_tables import published_tables, query, trade_rows, write_table

pytestmark = pytest.mark.usefixtures("in_table")
LAST_YEAR = "select max(year) from clusters"


@pytest.fixture
def release(tmp_path):
    def write(last_year):
        rows = trade_rows(["nuts", "seeds"], range(2019, last_year + 1), switched=[2021])
        return write_table(tmp_path / "trade.csv", rows)

    return write


@pytest.mark.slow
def test_rollback_restores_all_of_ours_and_none_of_the_users(refresh, db, release, krafty):
    before = published_tables(db)
    with duckdb.connect(db) as con:
        con.execute("create table notes as select 'old' as note; create table scraps (n integer)")
    release(2022)
    refresh()
    with duckdb.connect(db) as con:
        con.execute("""
            update notes set note = 'new';
            drop table scraps;
            create schema mine;
            create view mine.latest as select max(year) from clusters
        """)

    assert "Went back to trade.csv" in krafty("rollback")

    assert published_tables(db) == before
    assert query(db, "from notes, mine.latest") == [("new", 2021)]
    assert query(db, "from duckdb_tables() where table_name = 'scraps'") == []
    assert query(db, "select list(command order by run_id)[-2:] from runs") == [
        (["refresh", "rollback"],)
    ]
    assert "nothing to go back to" in krafty("rollback", fails=True)


@pytest.mark.slow
def test_reports_go_back_too(refresh, release, krafty, tmp_path):
    folder = tmp_path / "pages"

    def pages():
        return {path.name: path.read_bytes() for path in folder.iterdir()}

    refresh(reports=folder)
    before = pages()
    release(2022)
    refresh(reports=folder)
    assert pages() != before
    krafty("rollback")
    assert pages() == before


@pytest.mark.slow
def test_an_undone_release_stays_out_until_it_is_accepted(refresh, db, release, krafty):
    release(2022)
    refresh()
    krafty("rollback")
    shutil.rmtree(f"{db}.state")
    for _ in range(2):
        assert "Keeping out trade.csv, which was rolled back" in refresh(replace=True).summary
        assert query(db, LAST_YEAR) == [(2021,)]
    assert "was rolled back" in krafty("status", "--check")

    krafty("accept")
    assert query(db, LAST_YEAR) == [(2022,)]
    assert "Up to date" in refresh().summary
    krafty("rollback")
    release(2023)
    refresh()
    assert query(db, LAST_YEAR) == [(2023,)]


@pytest.mark.slow
def test_only_a_new_release_moves_the_way_back(refresh, db, release, krafty, tmp_path):
    release(2022)
    refresh()
    before = published_tables(db)
    table = release(2023)
    refresh()
    refresh(source=shutil.copy(table, tmp_path / "moved.csv"), items="nuts", k=2)
    krafty("compare", 2019, 2023, "--item", "nuts")
    assert len(list(tmp_path.glob("*.state/*.duckdb"))) == 1
    krafty("rollback")
    assert published_tables(db) == before


@pytest.mark.slow
def test_replacing_the_source_can_be_undone_and_accepted_again(refresh, db, krafty, tmp_path):
    before, items = published_tables(db), "select distinct item from trade_flows"
    other = write_table(tmp_path / "other.csv", trade_rows(["twigs"]))
    refresh(source=other, replace=True, items="twigs")
    assert "not now: twigs" in krafty("rollback")
    assert published_tables(db) == before
    krafty("accept")
    assert query(db, items) == [("twigs",)]


def test_another_warehouses_backup_is_never_restored(db, release, krafty):
    release(2022)
    krafty("load")
    with duckdb.connect(db) as con:
        con.execute("update runs set published_at = published_at - interval 1 day")
    assert "nothing to go back to" in krafty("rollback", fails=True)
