import re
import shutil
from types import SimpleNamespace
from xml.etree import ElementTree

import pytest

from krafty_lib.errors import KraftyError
from krafty_lib.report import publish as publishing
from krafty_lib.report import site
from krafty_lib.report.pages import change_page
from krafty_lib.report.publish import publish_reports
from krafty_lib.report.queries.site import largest_first
from tests.report.drawing import alter, compare, contents, data_of, text_of
from tests.trade_tables import query, trade_rows, write_table


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "reports"


@pytest.fixture
def codes(small):
    return dict(query(small, "select item, item_code from analyses"))


@pytest.fixture
def nothing_is_notable(monkeypatch):
    monkeypatch.setattr(publishing, "MOST_CHANGED", 0)
    monkeypatch.setattr(publishing, "MOST_TRADED", 0)


def links_of(index):
    return {item["name"]: item["page"] for item in data_of(index)["items"]}


def test_an_item_that_has_ended_is_not_among_the_largest():
    def item(name, last_year, unit, amount):
        figures = {"main_year": last_year, "unit": unit, "world_amount": amount}
        return SimpleNamespace(name=name, years=[last_year], **figures)

    items = [item("ended", 2013, "t", 9), item("eggs", 2023, "head", 9), item("rye", 2023, "t", 1)]
    assert [each.name for each in largest_first(items)] == ["rye", "eggs", "ended"]


def test_the_sample_gets_its_standing_reports(refreshed_sample):
    folder = refreshed_sample / "reports"
    years = ["2022-2023", "2021-2022", "2010-2023"]
    changes = {f"wheat_15_{pair}.{ending}" for pair in years for ending in ("html", "md", "svg")}
    assert {path.name for path in folder.glob("wheat*")} == {"wheat_15.html", *changes}
    assert max(path.stat().st_size for path in folder.iterdir()) < 1_000_000


def test_the_markdown_has_its_picture_and_says_what_was_not_reported(refreshed_sample):
    folder = refreshed_sample / "reports"
    text = (folder / "wheat_15_2021-2022.md").read_text(encoding="utf-8")
    assert "**Not reported for 2022.** Russia gave no usable figures" in text
    picture = ElementTree.parse(folder / re.search(r"!\[.*\]\((.*)\)", text)[1])
    assert "Source: FAO" in "".join(picture.getroot().itertext())


def test_one_reports_failure_blocks_no_other_and_leaves_no_file(small, folder, monkeypatch):
    def draw_change(data, *rest):
        if data.item.name == "nuts":
            raise ZeroDivisionError
        return change_page.draw_change(data, *rest)

    with monkeypatch.context() as patched:
        patched.setattr(site, "draw_change", draw_change)
        published = publish_reports(small, folder)
    (failure,) = published.failures
    assert re.match(r"nuts_\S+_2020-2021.html could not be drawn: ZeroDivisionError", failure)
    assert [report.item for report in published.change_reports] == ["pods"]
    assert all(links_of(published.index).values())
    assert not list(folder.glob("nuts*2021*"))
    assert [report.item for report in publish_reports(small, folder).change_reports] == ["nuts"]


def test_a_second_run_draws_nothing_and_a_forced_one_the_same_bytes(small, drawn, codes):
    before = contents(drawn)
    assert publish_reports(small, drawn).n_drawn == 0
    forced = publish_reports(small, drawn, item_codes=[codes["nuts"]], force=True)
    assert [report.html.name for report in forced.change_reports] == [
        path.name for path in drawn.glob("nuts*2021.html")
    ]
    assert contents(drawn) == before


def test_a_run_after_a_kill_draws_the_rest_and_clears_its_draft(small, drawn):
    before = contents(drawn)
    (markdown,) = drawn.glob("nuts*.md")
    markdown.rename(drawn / f".krafty-{'0' * 32}.tmp")
    assert [each.markdown for each in publish_reports(small, drawn).change_reports] == [markdown]
    assert contents(drawn) == before


@pytest.mark.usefixtures("nothing_is_notable")
def test_every_item_has_a_page_and_a_named_ones_stands_alone(small, folder, codes):
    pages = links_of(publish_reports(small, folder, item_codes=[codes["pods"]]).index)
    assert pages.keys() == codes.keys()
    assert publish_reports(small, folder).n_drawn == 0
    for name, page in pages.items():
        text = (folder / page).read_text(encoding="utf-8")
        needed = re.findall(r'<(?:script src|link rel="stylesheet" href)="(.*?)"', text)
        assert len(needed) == (0 if name == "pods" else 2)
        assert all((folder / file).exists() for file in needed)
    assert [path.name.split("_")[0] for path in folder.glob("*.md")] == ["pods"]


@pytest.mark.usefixtures("nothing_is_notable")
def test_one_items_report_leaves_the_others_alone_and_unlinked(small, folder, codes):
    pages = links_of(publish_reports(small, folder, item_codes=[codes["pods"]], force=True).index)
    assert {name for name, page in pages.items() if page} == {"pods"}
    assert all(links_of(publish_reports(small, folder).index).values())


@pytest.mark.usefixtures("nothing_is_notable")
def test_a_comparison_of_periods_is_listed_and_kept(small, folder, codes):
    report = compare(small, folder, codes["nuts"], "2019-2020", 2021)
    assert report.html.name == f"nuts_{codes['nuts']}_2019-2020_2021.html"
    listed = [
        file
        for item in data_of(publish_reports(small, folder).index)["items"]
        for file, _ in item["reports"]
    ]
    assert report.html.name in listed
    assert report.html.exists()


@pytest.mark.slow
def test_new_data_redraws_requested_comparisons_and_marks_revisions(
    small, folder, codes, analyse, tmp_path
):
    report = compare(small, folder, codes["pods"], 2019, 2021)
    assert "Revised" not in text_of(report.html)
    rows = trade_rows(["nuts", "pods"], switched=[2021]) + trade_rows(["one year"], years=[2020])
    analyse(write_table(tmp_path / "trade.csv", rows), replace=True)
    publish_reports(small, folder)
    revised = "The latest release changed the 2021 cluster of Mexico"
    assert revised in report.markdown.read_text(encoding="utf-8")


def test_a_stale_item_is_marked_and_credited_to_the_source_of_its_figures(
    small, folder, codes, krafty, tmp_path
):
    newer = write_table(tmp_path / "newer.csv", trade_rows(["nuts", "pods", "one year"]))
    krafty("load", "--source", newer, "--replace", "--db", small)
    publish_reports(small, folder, item_codes=[codes["nuts"]], force=True)
    for path in folder.glob("nuts*.html"):
        assert "Stale. Newer data was loaded" in text_of(path)
        assert ("trade.csv" in text_of(path), "newer.csv" in text_of(path)) == (True, False)


@pytest.mark.usefixtures("drawn")
def test_a_dropped_item_loses_its_reports_but_no_file_of_the_users(small, folder, krafty):
    shutil.copy(next(folder.glob("nuts*2021.html")), folder / "my copy.html")
    (folder / "notes.md").write_bytes(b"\xff mine")
    (folder / "draft.tmp").write_text("mine")
    mine = {
        name: text
        for name, text in contents(folder).items()
        if name[0] in "md" or name == "notes.md"
    }
    krafty("drop", "nuts", "--db", small)
    index = publish_reports(small, folder).index
    assert not list(folder.glob("nuts*"))
    assert "nuts" not in links_of(index)
    assert len(mine) == 3
    assert mine.items() <= contents(folder).items()


@pytest.mark.usefixtures("drawn")
def test_a_renamed_item_keeps_its_comparisons_under_the_new_name(small, folder, codes):
    compare(small, folder, codes["nuts"], 2019, 2020)
    alter(small, "update krafty_internal.catalogue set item = 'Pecans' where item = 'nuts'")
    publish_reports(small, folder)
    assert not list(folder.glob("nuts*"))
    assert len(list(folder.glob("pecans*2019-2020.*"))) == 3


@pytest.mark.parametrize("years", [(2020, 2020), (1999, 2020)])
def test_a_comparison_needs_two_analysed_years(small, folder, codes, years):
    with pytest.raises(KraftyError, match="two different years"):
        compare(small, folder, codes["nuts"], *years)


def test_an_empty_warehouse_is_a_clear_error(bare_schema, folder):
    with pytest.raises(KraftyError, match="empty"):
        publish_reports(bare_schema, folder)
