"""The everyday tasks on an item's page, on the sample."""

import pytest

from tests.report.browser.test_saving import read_csv
from tests.trade_tables import query

pytestmark = pytest.mark.slow


@pytest.fixture
def wheat(site):
    return site / "wheat_15.html"


def on_map(country):
    return f'#map [data-country="{country}"]'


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
    assert "Nothing of that name" in reader.text("#suggestions")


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
        order by amount_changed desc""",
    )
    reader.open(wheat, f"year={year}")
    reader.look_up(iso3)
    assert reader.text("#country .verdict").startswith("Moved. From")
    assert f"Confirmed {reason}" in reader.text("#country")
    assert reader.texts("#import-partners th") == ["From", str(year - 1), str(year)]
    tops = reader.each("#country h2, #country .pair thead", "node.getBoundingClientRect().top")
    assert all(0 < top < 800 for top in tops)


def test_the_address_holds_every_choice_through_reload_and_back(reader, wheat):
    def shown():
        pressed = reader.texts("#map [aria-pressed=true]")
        return reader.each("#choose-year, #choose-zoom", "node.value"), pressed

    reader.open(wheat)
    reader.select("#choose-year", 2010)
    reader.select("#choose-zoom", "Africa")
    reader.click("#map .legend button")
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
    reader.open(
        wheat,
        "year=1066&country=%3Cb%3E&zoom=constructor&cluster=x&against=2022&sort-routes=x&lose=,%3C",
    )
    assert reader.text("#map h3") == "Countries by cluster, 2022"


def test_a_years_chip_names_its_cluster_on_focus_and_keeps_the_focus(reader, wheat, sample_db):
    reader.open(wheat, "country=EGY")
    reader.each("#chip-1998", "node.focus()")
    reader.press("Tab")
    ((name,),) = query(
        sample_db,
        """select cluster_name from cluster_assignments
        where item_code = 15 and year = 1999 and iso3 = 'EGY'""",
    )
    assert reader.text("#tooltip") == f"1999 {name}"
    reader.press("Enter")
    assert reader.address()["year"] == "1999"
    assert reader.evaluate("document.activeElement.id") == "chip-1999"


def test_any_two_years_compare_as_the_warehouse_compares_them(reader, wheat, sample_db):
    reader.open(wheat, "year=2019")
    reader.select("#choose-against", 2003)
    assert reader.each("#map figure", "node.id") == ["map-2003", "map-2019"]
    reader.click("#movers-more")
    moved = query(
        sample_db, "select short_name from compare_years(15, 2003, 2019) where change = 'moved'"
    )
    assert sorted(reader.texts("#movers td:first-child")) == sorted(name for (name,) in moved)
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
        "Exports by country, 1986 to 2023",
    ]
    told = {text for (text,) in query(sample_db, "select description from trade_shocks")}
    assert reader.tooltip("#by-country .shock").split(" ", 3)[3] in told
    reader.click("#choose-side-import")
    reader.click("#choose-scale-share")
    assert reader.text("#by-country h3").startswith("Share of recorded imports")
    assert "Egypt" in reader.texts("#by-country text")


def test_a_silent_country_is_hatched_and_its_panel_says_so(reader, wheat):
    reader.open(wheat, "year=2022&country=RUS")
    assert reader.count(f"{on_map('Russia')} .hatched")
    assert "Not reported" in reader.text("#map .legend")
    assert "Its own exports are not reported for 2022" in reader.text("#country .warning")


def test_the_footer_is_about_the_year_on_show(reader, wheat):
    reader.open(wheat, "year=2010")
    assert reader.text("#coverage").startswith("In 2010, ")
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


def test_every_country_in_every_year_is_shown_as_the_warehouse_has_it(reader, site, sample_db):
    for item in (15, 1058):
        (page,) = site.glob(f"*_{item}.html")
        reader.open(page, "country=RUS&open-method=1&all-members=1")
        expected = query(
            sample_db,
            f"""select year, short_name, cluster_name,
                krafty_internal.percent(floor(1000 * confidence) / 1000),
                krafty_internal.quantity(nullif(exports, 0), 't'),
                krafty_internal.quantity(nullif(imports, 0), 't')
            from cluster_assignments
            join (select item_code, year, country_code, exports, imports from country_exposure)
                using (item_code, year, country_code)
            where item_code = {item}""",
        )
        shown = []
        for year in range(1986, 2024):
            reader.select("#choose-year", year)
            assert not reader.evaluate(
                "/NaN|undefined/.test(document.querySelector('main').innerHTML)"
            )
            cells = "[...node.cells].map((cell) => cell.firstChild.textContent)"
            for name, cluster, *amounts, confidence in reader.each("#members tbody tr", cells):
                amounts = [" ".join(text.split()).removeprefix("at least ") for text in amounts]
                amounts = [None if text in {"none", "not reported"} else text for text in amounts]
                shown.append((year, name, cluster, confidence, *amounts))
        assert set(shown) ^ set(expected) == set()


def test_a_link_opens_at_its_country_and_reload_keeps_the_place_and_the_tables(reader, wheat):
    def top(selector):
        return reader.each(selector, "Math.round(node.getBoundingClientRect().top)")[0]

    reader.open(wheat, "year=2022&country=EGY")
    assert 0 <= top("#country") < 200
    assert reader.evaluate("document.title") == "Egypt · Wheat · 2022"
    reader.click("#importers-more")
    reader.click("#importers-sort-0")
    left = top("#importers"), reader.texts("#importers td:first-child")
    assert len(left[1]) > 100
    reader.reload()
    reader.wait_for("body[aria-busy=false]")
    assert (top("#importers"), reader.texts("#importers td:first-child")) == left
    reader.each(
        "#importers td button",
        "node === document.querySelector('#importers td button') && node.click()",
    )
    assert reader.text("#country h2") == left[1][0]
    reader.back()
    assert top("#importers") == left[0]


def test_a_state_that_ended_has_no_later_years_and_points_to_its_successors(reader, wheat):
    reader.open(wheat, "country=USSR")
    assert reader.text("#country-trend h3") == "Trade of the USSR, 1986 to 1991"
    assert "Ukraine" in reader.texts("#country .successors button")
    reader.open(wheat, "year=1990&side=import")
    assert "until 1991" in reader.texts("#by-country text")


def test_a_cluster_that_has_ended_fades_nothing(reader, wheat, sample_db):
    (cluster, last), *_ = query(
        sample_db,
        "select cluster_id, max(year) from clusters where item_code = 15 group by 1 order by 2, 1",
    )
    reader.open(wheat, f"year={last}&cluster={cluster}")
    assert reader.count("#map [data-country][opacity]")
    reader.click("#year-after")
    assert not reader.count("#map [data-country][opacity]")


def test_go_to_and_close_keep_the_keyboards_place(reader, wheat):
    focused = "[document.activeElement.closest('[id]').id, document.activeElement.textContent]"
    reader.open(wheat)
    reader.each("#go-to", "node.focus()")
    for key in ("Enter", "Tab", "Enter"):
        reader.press(key)
    assert reader.evaluate(focused)[0] == "map"
    reader.click("#importers td button")
    name = reader.text("#country h2")
    reader.click("#close")
    assert reader.evaluate(focused) == ["importers", name]


@pytest.mark.parametrize(
    ("year", "column", "figure"),
    [(2021, "Share of supply", "share_of_supply"), (2010, "Share of imports", "share_of_imports")],
)
def test_ticked_suppliers_show_the_warehouses_losses(
    reader, wheat, sample_db, year, column, figure
):
    reader.open(wheat, f"year={year}")
    for code in (185, 230):
        reader.click(f"#lose-{code}")
    assert reader.address()["lose"] == "RUS,UKR"
    assert reader.count('#loss-map [data-country="Egypt"]')
    saved = {row["Importer"]: row[column] for row in read_csv(reader.save("#losses .save button"))}
    losses = query(
        sample_db,
        f"""select short_name, {figure} from supply_loss(15, {year}, ['Russia', 'Ukraine'])
        where {figure} > 0.01""",
    )
    assert len(losses) > 30
    for name, share in losses:
        assert float(saved[name]) == pytest.approx(share, abs=0.003), name
