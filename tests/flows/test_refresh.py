import random

import duckdb
import pytest

from krafty_lib.errors import KraftyError
from krafty_lib.pipeline import cluster, plan
from tests.fao.bulk_files import bulk_zip, sample_reports
from tests.fao.fao_server import FaoServer, Fault
from tests.trade_tables import groups, published_tables, query, trade_rows, write_table

BOTH = ("nuts", "seeds")
IDS = "select item, year, iso3, cluster_id from cluster_assignments"


def test_the_sample_gives_its_check_values_and_every_year(refreshed_sample):
    db = refreshed_sample / "krafty.duckdb"
    for view in ("export_view", "import_view"):
        totals = f"""select year, count(*), round(sum(amount)) from {view}
            where item_code = 1058 and year in (2010, 2023) group by year order by year"""
        assert query(db, totals) == [(2010, 1828, 11_562_457), (2023, 2376, 14_711_738)]
        shares = f"select round(sum(share), 9) from {view} group by item, year, country"
        assert set(query(db, shares)) == {(1,)}
    assert query(db, "select count(*) from year_changes group by item") == [(37,), (37,)]
    assert query(db, "select command, n_items, n_fitted from runs") == [("refresh", 2, 76)]


@pytest.mark.slow
def test_row_order_changes_no_table(refresh, db, table, tmp_path):
    rows = trade_rows(items=BOTH, switched=[2021])
    refresh(source=write_table(table, rows), all_items=True)
    random.Random(0).shuffle(rows)
    refresh(db=tmp_path / "shuffled.duckdb", source=write_table(table, rows), all_items=True)
    first, second = published_tables(db), published_tables(tmp_path / "shuffled.duckdb")
    # The history names the file's checksum.
    del first["assignment_history"], second["assignment_history"]
    assert first == second


@pytest.mark.usefixtures("in_table")
def test_an_unchanged_source_leaves_the_file_untouched(refresh, db):
    before = db.stat()
    result = refresh()
    assert "nothing to download, load or fit" in result.summary
    assert (db.stat().st_ino, db.stat().st_mtime_ns) == (before.st_ino, before.st_mtime_ns)


@pytest.mark.slow
@pytest.mark.usefixtures("in_table")
def test_only_new_and_revised_years_are_fitted(refresh, db, table, tmp_path):
    untouched = f"{IDS} where year < 2021 order by all"
    before = query(db, untouched)
    nuts = trade_rows(["nuts"], years=range(2019, 2023), switched=[2021, 2022])
    write_table(table, nuts + trade_rows(["seeds"]))

    result = refresh()

    assert result.n_fitted == 2
    assert query(db, untouched) == before
    assert query(db, "select item, year, iso3 from assignment_revisions") == [("nuts", 2021, "MEX")]
    assert "Revised 1 past assignment;" in result.summary
    refresh(db=tmp_path / "scratch.duckdb", source=table, all_items=True)
    assert groups(db) == groups(tmp_path / "scratch.duckdb")


@pytest.mark.slow
def test_items_and_years_add_to_what_is_there(refresh, db, table):
    fitted = "select item, list(distinct year order by year) from clusters group by 1 order by 1"
    refresh(source=table, items="NUTS", years=2021)
    refresh(items="nuts", years="2019")
    refresh(items="seeds", years=[2020])
    assert query(db, fitted) == [("nuts", [2019, 2021]), ("seeds", [2020])]


@pytest.mark.slow
@pytest.mark.usefixtures("in_table")
def test_new_settings_refit_one_item_under_new_ids_and_stick(refresh, db):
    ids = "select distinct cluster_id from clusters where item = 'nuts'"
    old_ids = set(query(db, ids))
    assert refresh(items="nuts", k=2).n_fitted == 3
    assert old_ids.isdisjoint(query(db, ids))
    assert refresh().n_fitted == 0
    assert refresh(measure="quantity").n_fitted == 0
    assert query(db, "select item, k from analyses order by item") == [("nuts", 2), ("seeds", None)]
    assert refresh(k="auto").n_fitted == 3


@pytest.mark.slow
@pytest.mark.usefixtures("in_table")
def test_a_new_method_version_refits_everything(refresh, monkeypatch):
    for module in (plan, cluster):
        monkeypatch.setattr(module, "METHOD_VERSION", module.METHOD_VERSION + 1)
    assert refresh().n_fitted == 6


@pytest.mark.slow
def test_the_users_own_tables_views_and_files_survive(refresh, db, table, tmp_path):
    reports = tmp_path / "reports"
    refresh(source=table, items="nuts", reports=reports)
    (reports / "notes.html").write_text("mine")
    with duckdb.connect(db) as con:
        con.execute(
            "create table mine as select 7; create view years as select max(year) from clusters"
        )
    write_table(table, trade_rows(BOTH, range(2019, 2023)))
    refresh(reports=reports)
    assert query(db, "from mine, years") == [(7, 2022)]
    assert (reports / "notes.html").read_text() == "mine"


@pytest.mark.slow
def test_any_source_replaces_the_sample_and_its_results(refresh, db, table):
    refresh(sample=True, years=2023)
    refresh(source=write_table(table, trade_rows()))
    for relation in ("trade_flows", "analyses", "cluster_assignments", "assignment_history"):
        assert query(db, f"select distinct item from {relation}") == [("nuts",)]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("parameters", "message"),
    [
        ({}, r"has 2 items(.|\n)*nuts"),
        ({"items": "twigs"}, "no item 'twigs'"),
        ({"items": "nuts", "years": 1990}, "runs from 2019 to 2021"),
        ({"items": "nuts", "measure": "value"}, "no trade values for nuts"),
        ({"all_items": True, "measure": "value"}, "No item has trade values"),
    ],
)
def test_a_request_that_cannot_be_met_publishes_nothing(refresh, db, table, parameters, message):
    with pytest.raises(KraftyError, match=message):
        refresh(source=table, **parameters)
    assert not db.exists()


@pytest.mark.slow
def test_fao_is_the_default_source_and_is_downloaded_once(refresh, db, monkeypatch, tmp_path):
    with FaoServer() as fao:
        monkeypatch.setenv("KRAFTY_FAO_URL", fao.url)
        monkeypatch.setenv("KRAFTY_CACHE_DIR", str(tmp_path / "cache"))
        fao.publish(bulk_zip(sample_reports(years=[2020, 2021])))
        assert refresh().n_fitted == 2
        assert refresh().n_fitted == 0
        assert len(fao.downloads()) == 1

        before = db.read_bytes()
        fao.publish(bulk_zip(sample_reports(years=[2020, 2021, 2022])), day="2026-12-22")
        fao.faults.append(Fault(403))
        with pytest.raises(KraftyError, match="--source"):
            refresh()
        assert db.read_bytes() == before
        assert refresh().n_fitted == 1
    assert query(db, "select distinct item_code from clusters") == [(1058,)]


@pytest.mark.slow
def test_batches_side_by_side_store_the_same_rows_in_the_same_order(refresh, db, table, tmp_path):
    write_table(table, trade_rows([f"item {n}" for n in range(9)], switched=[2021]))
    asked = {"source": table, "all_items": True, "merge": "EU"}
    refresh(**asked, workers=1)
    refresh(**asked, workers=3, db=tmp_path / "three.duckdb")
    assert published_tables(db) == published_tables(tmp_path / "three.duckdb")
    routes = "from krafty_internal.settled_routes"
    assert query(db, routes) == query(tmp_path / "three.duckdb", routes)
