"""The index and the country briefs, on the sample."""

import shutil

import pytest

from krafty_lib.report import publish as publishing
from krafty_lib.report.publish import publish_reports
from tests.trade_tables import query

pytestmark = pytest.mark.slow


def test_the_index_opens_with_the_largest_shocks_which_lead_to_their_item(reader, site, sample_db):
    (description, name), *_ = query(
        sample_db,
        "select description, short_name from trade_shocks where year = 2022 order by size desc",
    )
    reader.open(site / "index.html")
    assert reader.texts("h2")[0] == "What happened in 2022"
    assert reader.texts(".card p")[0] == description
    reader.click(".card a")
    reader.wait_for("#country")
    assert reader.text("#country h2") == name
    assert description in reader.text("#country")


def test_no_item_fills_the_first_cards(reader, site, sample_db):
    with_shocks = "select distinct item from trade_shocks where year = 2022"
    reader.open(site / "index.html")
    items = [title.split(":")[0] for title in reader.texts(".card h3")]
    assert sorted(items) == sorted(item for (item,) in query(sample_db, with_shocks))
    assert reader.count("#shock-table tbody tr")


def test_the_index_lists_the_largest_moves_of_any_year(reader, site, sample_db):
    (year, reason), *_ = query(
        sample_db,
        """select to_year, reason from country_changes
        where change = 'moved' and verdict = 'confirmed' order by amount_changed desc""",
    )
    reader.open(site / "index.html")
    reader.select("#choose-year", year)
    assert reason in reader.texts("#movers tbody tr")[0]


@pytest.mark.parametrize(
    ("typed", "heading"),
    [("poultry", "Meat of chickens"), ("whe", "Wheat"), ("egypt", "Egypt, 2015")],
)
def test_one_box_finds_items_and_countries_in_the_chosen_year(reader, site, typed, heading):
    reader.open(site / "index.html", "year=2015")
    reader.look_up(typed)
    reader.wait_for("#map, #brief")
    assert heading in reader.text("h1, #brief h2")
    assert reader.each("#choose-year", "node.value") == ["2015"]


def test_the_year_carries_from_the_index_to_an_item_to_a_brief_and_back(reader, site, sample_db):
    reader.open(site / "index.html", "year=2021")
    reader.click("#items td a")
    reader.wait_for("#map-2021")
    reader.look_up("egypt")
    reader.click("#country .site a")
    reader.wait_for("#brief")
    assert reader.text("#brief h2") == "Egypt, 2021"
    assert reader.evaluate("document.title").startswith("Egypt")
    ((amount, supplier),) = query(
        sample_db,
        """select krafty_internal.quantity(imports, 't'), top_supplier_short_name
        from country_exposure where item_code = 15 and year = 2021 and iso3 = 'EGY'""",
    )
    assert f"{amount} " in reader.texts("#imports tbody tr")[0]
    assert f"Its main supplier is {supplier}" in reader.texts("#brief .card")[0]
    reader.click("#imports a")
    reader.wait_for("#country")
    assert reader.text("h1, #country h2, #map h3") == "Wheat Countries by cluster, 2021 Egypt"


def test_one_countrys_brief_stands_alone(reader, sample_db, tmp_path, krafty):
    page = tmp_path / "poland.html"
    text = krafty("country", "PL", "--year", 2015, "--format", "html", "--db", sample_db)
    page.write_text(text, encoding="utf-8")
    reader.open(page)
    assert reader.text("#brief h2") == "Poland, 2015"
    assert (reader.count("#exports tbody tr"), reader.count("a")) == (2, 0)


def test_an_unnamed_items_page_works_on_shared_files(reader, sample_db, tmp_path, monkeypatch):
    monkeypatch.setattr(publishing, "MOST_CHANGED", 0)
    monkeypatch.setattr(publishing, "MOST_TRADED", 0)
    reader.open(publish_reports(sample_db, tmp_path).index)
    reader.click("#items td a")
    reader.wait_for("#map [data-country]")
    assert reader.count("script[src], link[rel=stylesheet]") == 2
    assert reader.each(".toolbar", "getComputedStyle(node).position") == ["sticky"]


@pytest.mark.parametrize("name", ["index.html", "countries.html"])
def test_away_from_the_site_items_are_no_links(reader, site, tmp_path, name):
    shutil.copy(site / name, tmp_path)
    reader.open(tmp_path / name, "country=EGY")
    assert "Wheat" in reader.text("main")
    assert not reader.count("main a")
