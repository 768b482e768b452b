"""The everyday tasks on an item's page, on the sample."""

import pytest

from tests.trade_tables import query

pytestmark = pytest.mark.slow


@pytest.fixture
def wheat(site):
    return site / "wheat_15.html"


def on_map(country):
    return f'#cluster-map [data-country="{country}"]'


def test_the_search_knows_everyday_names(reader, wheat):
    meanings = {
        "turkey": "Türkiye",
        "ivory coast": "Côte d'Ivoire",
        "vietnam": "Viet Nam",
        "Cote d\N{RIGHT SINGLE QUOTATION MARK}Ivoire": "Côte d'Ivoire",
        "UAE": "United Arab Emirates",
        "UK": "United Kingdom",
        "PL": "Poland",
        "st lucia": "Saint Lucia",
        "niger": "Niger",
    }
    reader.open(wheat)
    for typed, meant in meanings.items():
        reader.look_up(typed)
        assert reader.text("#country h2") == meant


def test_the_search_suggests_as_one_types(reader, wheat):
    reader.open(wheat)
    reader.click("#search")
    reader.type("uni")
    assert reader.texts("#suggestions li")[:2] == ["United Arab Emirates ARE", "United Kingdom GBR"]
    reader.press("ArrowDown")
    reader.press("Enter")
    assert reader.address() == {"country": "GBR"}
    reader.look_up("atlantis")
    assert "No country of that name" in reader.text("#suggestions")


def test_a_country_that_did_not_exist_yet_gets_its_predecessors_figures(reader, wheat, sample_db):
    reader.open(wheat, "2005")
    reader.look_up("sudan")
    assert "2005 are those of Sudan (former), its predecessor" in reader.text("#country")
    assert "No trade is recorded" not in reader.text("#country")
    ((imports,),) = query(
        sample_db,
        """select krafty_internal.quantity(sum(amount), 't') from import_view
        where item_code = 15 and year = 2005 and country = 'Sudan (former)'""",
    )
    assert imports in reader.texts("#import-partners tbody tr")[0]


def test_a_move_comes_with_its_reason_and_partners_in_one_view(reader, wheat, sample_db):
    (year, iso3, reason), *_ = query(
        sample_db,
        """select to_year, iso3, reason from country_changes
        where item_code = 15 and change = 'moved' and verdict = 'confirmed' and to_year > 2012
        order by amount_redirected desc""",
    )
    reader.open(wheat, f"year={year}")
    reader.look_up(iso3)
    assert reader.text("#country .verdict").startswith("Moved from")
    assert f"Confirmed {reason}" in reader.text("#country")
    assert reader.texts("#import-partners th") == ["From", str(year - 1), str(year)]
    tops = reader.each("#country h2, #country thead", "node.getBoundingClientRect().top")
    assert all(0 < top < 800 for top in tops)


def test_the_address_holds_every_choice_through_reload_and_back(reader, wheat):
    def shown():
        pressed = reader.texts("#cluster-map [aria-pressed=true]")
        return reader.each("#choose-year, #choose-zoom", "node.value"), pressed

    reader.open(wheat)
    reader.select("#choose-year", 2010)
    reader.select("#choose-zoom", "Africa")
    reader.click("#cluster-map .legend button")
    reader.click(on_map("Algeria"))
    assert reader.address().keys() == {"year", "zoom", "cluster", "country"}
    chosen = shown()
    assert chosen == (["2010", "Africa"], reader.texts("#map .card h3"))

    reader.reload()
    reader.wait_for("#country")
    assert (shown(), reader.text("#country h2")) == (chosen, "Algeria")
    reader.back()
    assert (shown(), reader.count("#country")) == (chosen, 0)
    reader.back()
    assert shown() == (["2010", "Africa"], [])


def test_a_mangled_address_opens_the_page_as_usual(reader, wheat):
    reader.open(wheat, "year=1066&country=%3Cb%3E&zoom=constructor&cluster=x&against=2022")
    assert reader.text("#cluster-map h3") == "Countries by cluster, 2022"


def test_enter_on_a_years_chip_keeps_the_focus(reader, wheat):
    reader.open(wheat, "country=EGY")
    reader.each("#chip-1999", "node.focus()")
    reader.press("Enter")
    assert reader.address()["year"] == "1999"
    assert reader.evaluate("document.activeElement.id") == "chip-1999"


def test_any_two_years_compare_as_the_warehouse_compares_them(reader, wheat, sample_db):
    reader.open(wheat, "year=2019")
    reader.select("#choose-against", 2003)
    assert reader.each("#cluster-map [data-period]", "node.dataset.period") == ["2003", "2019"]
    reader.click("#movers-more")
    moved = query(
        sample_db, "select short_name from compare_years(15, 2003, 2019) where change = 'moved'"
    )
    assert sorted(reader.texts("#movers td:first-child")) == sorted(name for (name,) in moved)
    assert {"In both years", "Joined", "Left"} <= set(reader.texts("#clusters dt"))
    ((before, after),) = query(
        sample_db,
        """select krafty_internal.quantity(columns('^(from|to)_amount$'), 't')
        from compare_trade(15, 2003, 2019) where iso3 = 'RUS' and side = 'export'""",
    )
    (russia,) = (row for row in reader.texts("#exporters tr") if row.startswith("Russia"))
    assert russia.index(before) < russia.index(after)


def test_trade_over_time_comes_in_tonnes_and_shares_with_shocks_marked(reader, wheat, sample_db):
    reader.open(wheat)
    assert reader.texts("#trends h3") == [
        "Exports (t) by country, 1986 to 2023",
        "Exports (t) by cluster, 1986 to 2023",
    ]
    told = {text for (text,) in query(sample_db, "select description from trade_shocks")}
    assert reader.tooltip("#by-country .shock").split(" ", 3)[3] in told
    reader.click("#choose-side-import")
    reader.click("#choose-scale-share")
    assert reader.text("#by-cluster h3").startswith("Share of recorded imports by cluster")
    assert "100%" in reader.texts("#by-cluster text")
    assert "Egypt" in reader.texts("#by-country text")


def test_a_silent_country_without_a_cluster_is_hatched_too(reader, wheat, sample_db):
    (year, name), *_ = query(
        sample_db,
        """select year, short_name
        from krafty_internal.trader_sides
        join krafty_internal.areas using (country_code)
        anti join krafty_internal.fit_countries using (item_code, year, country_code)
        where item_code = 15 and is_silent and unobserved_amount > 0 and last_year is null
        order by unobserved_amount desc, year""",
    )
    reader.open(wheat, f"year={year}")
    assert reader.count(f"{on_map(name)} .hatched")
    assert "Not reported" in reader.text("#cluster-map .legend")
    reader.look_up(name)
    assert "Its trade is not reported" in reader.text("#country .verdict")


def test_the_footer_says_whose_reports_the_sample_has(reader, wheat):
    reader.open(wheat)
    assert "from exporters' reports only" in reader.text("#about")
    assert "both sides" not in reader.text("#about")


def test_on_a_phone_the_chosen_year_shows_and_a_tap_gives_details(reader, wheat):
    reader.open(wheat, "year=1991", width=390)
    assert "1991" in reader.texts("#alluvial text")
    assert reader.tooltip(on_map("Australia"), "tap").startswith("Australia, 1991")
    (box,) = reader.each("#tooltip", "node.getBoundingClientRect().toJSON()")
    assert 0 <= box["left"] < box["right"] <= 390
    assert abs(box["top"] - reader.spot(on_map("Australia"))[1]) < 200
    reader.point(*reader.spot("#tooltip button"), "tap")
    reader.wait_for("#country")
    assert reader.text("#country h2") == "Australia"


def test_every_year_draws(reader, wheat):
    reader.open(wheat, "country=RUS&method=shown")
    for year in range(1986, 2024):
        reader.select("#choose-year", year)
        assert (
            reader.evaluate("document.body.querySelector('main').innerHTML.match(/NaN|undefined/)")
            is None
        )
