import re
import shutil

import pytest

from krafty_lib.errors import KraftyError
from krafty_lib.report import publish as publishing
from tests.report.drawing import alter, compare, publish, text_of
from tests.trade_tables import query, trade_rows, write_table


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "reports"


@pytest.fixture
def codes(small):
    return dict(query(small, "select item, item_code from analyses"))


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_the_sample_gets_its_standing_reports(refreshed_sample):
    published = publish(refreshed_sample / "krafty.duckdb", refreshed_sample / "reports")
    drawn = {(r.item_code, r.from_year, r.to_year) for r in published.change_reports}
    years = [(2022, 2023), (2021, 2022), (2010, 2023)]
    assert drawn == {(code, *pair) for code in (15, 1058) for pair in years}
    assert published.n_drawn == 0
    assert all(report.headline and report.markdown.exists() for report in published.change_reports)
    assert max(path.stat().st_size for path in published.index.parent.iterdir()) < 3_000_000


def test_a_second_run_draws_nothing_and_a_forced_one_the_same_bytes(small, folder, codes):
    first = publish(small, folder)
    before = contents(folder)
    again = publish(small, folder)
    assert (first.n_drawn, again.n_drawn) == (len(before), 0)
    assert again.change_reports == first.change_reports
    assert publish(small, folder, item_codes=[codes["nuts"]], force=True).n_drawn == 4
    assert contents(folder) == before


def test_a_run_after_a_kill_draws_the_rest_and_clears_its_draft(small, folder):
    report = publish(small, folder).change_reports[0]
    before = contents(folder)
    report.markdown.rename(folder / f".krafty-{'0' * 32}.tmp")
    assert publish(small, folder).n_drawn == 2
    assert contents(folder) == before


def test_a_dropped_item_loses_its_reports_but_no_file_of_the_users(small, folder, codes, krafty):
    report = compare(small, folder, codes["nuts"], 2019, 2021)
    shutil.copy(report.html, folder / "my copy.html")
    (folder / "notes.md").write_bytes(b"\xff mine")
    (folder / "draft.tmp").write_text("mine")
    mine = {
        name: text
        for name, text in contents(folder).items()
        if name[0] in "md" or name == "notes.md"
    }
    krafty("drop", "nuts", "--db", small)
    index = publish(small, folder).index
    assert not list(folder.glob("nuts*"))
    assert "nuts" not in text_of(index)
    assert len(mine) == 3
    assert mine.items() <= contents(folder).items()


@pytest.mark.parametrize("name", ["index.html", "nuts_{}_2020-2021.md"])
def test_a_users_file_in_the_way_is_named_and_kept(small, folder, codes, name):
    folder.mkdir()
    mine = folder / name.format(codes["nuts"])
    mine.write_text("mine")
    with pytest.raises(KraftyError, match=f"{mine.name} was not written by krafty"):
        publish(small, folder)
    assert contents(folder) == {mine.name: b"mine"}


def test_a_file_in_place_of_the_folder_is_a_clear_error(small, folder):
    folder.write_text("mine")
    with pytest.raises(KraftyError, match=r"Can't use .*reports as the reports folder"):
        publish(small, folder)


def test_another_warehouses_reports_are_not_removed(small, hostile, folder, tmp_path):
    theirs = publish(shutil.copy(hostile, tmp_path / "other.duckdb"), folder).change_reports[0]
    publish(small, folder)
    assert theirs.html.exists()


def test_a_renamed_item_keeps_its_comparisons_under_the_new_name(small, folder, codes):
    compare(small, folder, codes["nuts"], 2019, 2021)
    alter(small, "update krafty_internal.catalogue set item = 'Pecans' where item = 'nuts'")
    publish(small, folder)
    assert not list(folder.glob("nuts*"))
    assert len(list(folder.glob("pecans*2019-2021.*"))) == 2


@pytest.mark.slow
def test_new_data_redraws_requested_comparisons_and_marks_revisions(
    small, folder, codes, analyse, tmp_path
):
    report = compare(small, folder, codes["pods"], 2021, 2019)
    assert (report.from_year, report.to_year) == (2019, 2021)
    assert "Revised" not in text_of(report.html)
    rows = trade_rows(["nuts", "pods"], switched=[2021]) + trade_rows(["one year"], years=[2020])
    analyse(write_table(tmp_path / "trade.csv", rows), replace=True)
    publish(small, folder)
    revised = "The latest release changed the 2021 cluster of 1 country"
    assert f"{revised}. Mexico" in text_of(report.html)
    assert revised in report.markdown.read_text(encoding="utf-8")
    assert revised in text_of(folder / f"pods_{codes['pods']}.html")


@pytest.mark.slow
@pytest.mark.parametrize("gone", ["false", "year = 2021", "true"])
def test_a_stale_item_is_marked_even_when_its_trade_is_gone(small, folder, gone):
    publish(small, folder)
    alter(small, "update krafty_internal.item_settings set failure = 'It broke.'")
    alter(small, f"delete from krafty_internal.reported_flows where {gone}")
    index = publish(small, folder).index
    assert text_of(index).count(" stale ") == 3
    for path in set(folder.iterdir()) - {index}:
        assert re.search(r"Stale\.\S* It broke", path.read_text(encoding="utf-8")), path.name


def test_the_index_ranks_all_items_but_only_some_get_pages(small, folder, codes, monkeypatch):
    monkeypatch.setattr(publishing, "MOST_CHANGED", 1)
    monkeypatch.setattr(publishing, "MOST_TRADED", 0)
    index = text_of(publish(small, folder).index)
    assert index.index("nuts") < index.index("pods") < index.index("one year")
    assert f"krafty report --item {codes['pods']}" in index
    assert not list(folder.glob("pods*"))

    publish(small, folder, item_codes=[codes["pods"]])
    published = publish(small, folder)
    assert {report.item for report in published.change_reports} == {"nuts", "pods"}
    assert f"krafty report --item {codes['pods']}" not in text_of(published.index)


def test_the_most_traded_item_gets_pages_too(refreshed_sample, folder, monkeypatch):
    monkeypatch.setattr(publishing, "MOST_CHANGED", 0)
    monkeypatch.setattr(publishing, "MOST_TRADED", 1)
    published = publish(refreshed_sample / "krafty.duckdb", folder)
    assert {report.item for report in published.change_reports} == {"Wheat"}


@pytest.mark.parametrize("years", [(2020, 2020), (1999, 2020)])
def test_a_comparison_needs_two_analysed_years(small, folder, codes, years):
    with pytest.raises(KraftyError, match="two different years"):
        compare(small, folder, codes["nuts"], *years)


def test_an_empty_warehouse_is_a_clear_error(empty_warehouse, folder):
    with pytest.raises(KraftyError, match="empty"):
        publishing.publish_reports(empty_warehouse, folder)
