"""The pages as they run in headless Chromium."""

import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.report.drawing import HOSTILE, HOSTILE_UNIT, publish
from tests.trade_tables import query, write_table

pytestmark = pytest.mark.slow

DESKTOP, PHONE = 1280, 360
CHICKEN = "meat-of-chickens-fresh-or-chilled_1058"
expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def visit(browser):
    """Opens a file. The test fails on any console message, dialog or request for anything else."""
    context = browser.new_context(offline=True)
    faults = []

    def open_page(path, width=DESKTOP, fragment=""):
        page = context.new_page()
        page.set_viewport_size({"width": width, "height": 900})
        page.on("console", lambda message: faults.append(message.text))
        page.on("pageerror", lambda error: faults.append(error))
        page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
        page.on("request", lambda r: r.url.startswith(path.as_uri()) or faults.append(r.url))
        page.goto(path.as_uri() + fragment)
        if path.name != "index.html":
            page.wait_for_selector("body[aria-busy=false]")
        return page

    yield open_page
    context.close()
    assert faults == []


@pytest.fixture
def reports(refreshed_sample):
    return refreshed_sample / "reports"


def assert_is_whole(page):
    """Nothing sticks out sideways, and every chart is drawn with real numbers."""
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    for chart in page.locator("[data-chart]").all():
        assert chart.locator("svg .role-mark > *").count() > 0
        assert "NaN" not in chart.inner_html()
        # Vega gives text that has an outline no fill unless told, which leaves it invisible.
        assert not any(chart.locator("text:not([fill])").all_text_contents())
    assert not {"undefined", "None", "nan", "NaN"} & set(page.inner_text("body").split())


def marks(page, name):
    """What Vega drew in the first mark of that name: each shape's row and its look."""
    return page.locator(f"svg .{name}").first.evaluate(
        """group => [...group.children].map((shape) => ({
            ...shape.__data__.datum, outline: null, width: shape.getBoundingClientRect().width,
            drawnFill: shape.getAttribute("fill"), opacity: +shape.getAttribute("opacity") }))"""
    )


@pytest.mark.parametrize("width", [DESKTOP, PHONE])
@pytest.mark.parametrize("name", ["index", CHICKEN, "wheat_15_2010-2023"])
def test_a_page_works_alone_and_offline(visit, reports, tmp_path, name, width):
    assert_is_whole(visit(shutil.copy(reports / f"{name}.html", tmp_path / f"{name}.html"), width))


def test_the_selector_shows_each_years_clusters(visit, reports):
    page = visit(reports / f"{CHICKEN}.html")
    expect(page.locator("#year")).to_have_value("2022")
    for year in (1986, 2023):
        page.select_option("#year", str(year))
        page.wait_for_selector("body[aria-busy=false]")
        where = f"from cluster_assignments where item_code = 1058 and year = {year}"
        rows = query(reports.with_name("krafty.duckdb"), f"select country_code, cluster_id {where}")
        clusters = dict(rows)
        assert {row["code"]: row["cluster"] for row in marks(page, "point")} == clusters
        on_map = marks(page, "countries") + marks(page, "dots")
        assert {row["code"]: row["cluster"] for row in on_map} == clusters
        cards = page.locator(".card h3 .chip").all_inner_texts()
        assert sorted(map(int, cards)) == sorted(set(clusters.values()))
        expect(page.locator("[data-matrix=joint]")).to_contain_text(f"Elbow at {len(cards)}")
        expect(page.locator("footer")).to_contain_text(f"In {year}")
    expect(page.locator("[data-slot=lead]")).to_contain_text("2023 is provisional")
    page.locator("#slider").press("ArrowLeft")
    expect(page.locator("#map h2")).to_have_text("Who trades alike, 2022")


def test_search_finds_a_country_as_people_type_it(visit, reports):
    page = visit(reports / f"{CHICKEN}.html", fragment="#2010")
    typed = {"turkiye": "Türkiye", "NGA": "Nigeria", "niger": "Niger", "hong": "Hong Kong"}
    for text, name in typed.items():
        page.fill("#search", text)
        expect(page.locator("#country h3")).to_have_text(f"{name} in 2010")
    expect(page.locator("#country p")).to_contain_text("re-export hub")
    expect(page.locator(".ring path")).to_have_count(1)
    expect(page.locator(".trace path")).to_have_count(2023 - 1986)
    page.locator(".history button", has_text="1999").click()
    expect(page.locator("#country h3")).to_have_text("Hong Kong in 1999")
    page.fill("#search", "<b>Atlantis")
    expect(page.locator("#country p")).to_contain_text("“<b>Atlantis”")
    page.fill("#search", "")
    expect(page.locator("#country")).to_be_hidden()


def test_small_traders_show_and_a_cluster_has_one_colour(visit, reports):
    page = visit(reports / f"{CHICKEN}.html")
    dots = {dot["name"]: dot for dot in marks(page, "dots")}
    assert min(dots[name]["width"] for name in ("Hong Kong", "Singapore")) >= 12
    names = ("countries", "dots", "node", "rowKey", "point")
    looks = {(row["cluster"], row["drawnFill"]) for name in names for row in marks(page, name)}
    assert len(looks) == len(dict(looks))

    chosen = page.locator("#map [data-focus]").first
    chosen.click()
    expect(chosen).to_have_attribute("aria-pressed", "true")
    lit = {row["cluster"] for row in marks(page, "countries") if row["opacity"] == 1}
    assert lit == {int(chosen.get_attribute("data-focus"))}

    page.select_option("#region", "Asia")
    page.wait_for_selector("body[aria-busy=false]")
    place = [dot["name"] for dot in marks(page, "dots")].index("Singapore")
    page.locator(".dots path").nth(place).click()
    expect(page.locator("#country h3")).to_have_text("Singapore in 2022")


def test_names_stay_text_in_running_pages(visit, hostile, tmp_path):
    publish(hostile, tmp_path)
    for path in tmp_path.glob("*.html"):
        page = visit(path, PHONE)
        expect(page.locator("body")).to_contain_text(HOSTILE)
        if page.locator("#search").count():
            page.select_option("#year", "2020")
            page.fill("#search", "mexico")
            expect(page.locator("#country p")).to_contain_text(HOSTILE_UNIT)
            page.locator(".point path").first.hover(force=True)
            expect(page.locator("#tooltip")).to_contain_text(HOSTILE_UNIT)
        assert page.locator("img, i").count() == 0
        assert_is_whole(page)


@pytest.mark.parametrize("settings", [{}, {"recipe": "paper", "k": 2}], ids=str)
def test_thin_items_are_drawn(visit, analyse, tmp_path, settings):
    rows = [("SGP", "Antarctica", 2020, 0.002, "one route")]
    rows += [("USSR", "Cuba", 1990, 5, "strangers"), ("BRA", "JPN", 2020, 5, "strangers")]
    publish(analyse(write_table(tmp_path / "thin.csv", rows), **settings), tmp_path / "reports")
    pages = sorted((tmp_path / "reports").glob("*.html"))
    assert len(pages) == 4
    for path in pages:
        page = visit(path)
        assert_is_whole(page)
        if path.name.startswith("one-route"):
            expect(page.locator("#map")).to_contain_text("Not on the map:")
