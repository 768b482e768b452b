"""A change report's headline, findings and chart, against the flows."""

import re

import pytest

from krafty_lib.report.findings.comparison import tell
from krafty_lib.report.findings.story import StoryFacts
from krafty_lib.report.findings.wording import Wording
from krafty_lib.report.pages.change_page import draw_change
from krafty_lib.report.pages.drawings import ChangeDrawing
from krafty_lib.report.pages.item_page import ItemData
from krafty_lib.report.queries.change import RouteChange, read_comparison, shares_by
from krafty_lib.report.queries.columns import read_item_tables
from krafty_lib.report.queries.site import read_items, read_source
from krafty_lib.report.site import open_site
from krafty_lib.text.periods import Period
from krafty_lib.warehouse.opening import open_for_reading
from tests.report.drawing import compare, text_of

WHEAT, CHICKEN = 15, 1058
NAMES = ["Brazil", "United States", "China", "Japan", "Netherlands", "Poland"]


@pytest.fixture
def db(refreshed_sample):
    return refreshed_sample / "krafty.duckdb"


@pytest.fixture
def con(db):
    with open_for_reading(db) as con:
        yield con


@pytest.fixture
def story_of(con):
    """The story of made-up routes, {(seller, buyer): (before, after)}, each country a cluster."""

    def told(amounts, earlier=2010, shocks=()):
        routes = []
        for (seller, buyer), (before, after) in amounts.items():
            ends, pair = [NAMES.index(seller), NAMES.index(buyer)], [before, after]
            routes.append(RouteChange(*ends * 3, *pair, 0, 0, *pair * 2, None, None))
        names, periods = dict(enumerate(NAMES)), map(Period.parse, (earlier, 2023))
        source, item = read_source(con), read_items(con)[0]
        return tell(StoryFacts(source, item, *periods, routes, shocks, names, names, Wording(con)))

    return told


@pytest.mark.parametrize(
    ("amounts", "headline", "finding"),
    [
        (
            {
                ("Brazil", "China"): (20, 70),
                ("United States", "China"): (40, 25),
                ("United States", "Japan"): (10, 10),
            },
            "Brazil took China's market from the United States",
            "Brazil's share of China's imports rose from 33% to 74%",
        ),
        (
            {
                ("Brazil", "China"): (30, 40),
                ("Brazil", "Japan"): (10, 20),
                ("United States", "Poland"): (30, 20),
                ("United States", "Netherlands"): (30, 20),
            },
            "Brazil overtook the United States as the largest exporter",
            "The share of Brazil in world exports rose from 40% to 60%",
        ),
        (
            {
                ("Brazil", "China"): (60, 60),
                ("Brazil", "Japan"): (30, 10),
                ("Brazil", "Poland"): (10, 30),
            },
            "Demand shifted from Japan to Poland",
            "that of Japan fell from 30% to 10%",
        ),
        (
            {("Brazil", "China"): (60, 121), ("Poland", "Japan"): (40, 79)},
            "The shares of sellers and buyers changed little",
            "rose by 100%, from 100 t to 200 t",
        ),
    ],
)
def test_the_headline_says_what_happened(story_of, amounts, headline, finding):
    story = story_of(amounts)
    assert story.headline == headline
    assert finding in " ".join(story.findings)
    assert len(story.findings) <= 3


def test_successive_years_lead_with_their_shock_or_say_that_little_changed(story_of):
    amounts = {("United States", "China"): (50, 10), ("Brazil", "China"): (50, 90)}
    shock = {"year": 2023, "country": 2, "partner": 1, "side": "import", "kind": "switch"}
    shock |= {"from_amount": 100, "to_amount": 100, "world_share": 0.4}
    mirror = shock | {"country": 1, "partner": 2, "side": "export", "kind": "collapse"}
    story = story_of(amounts, 2022, [shock, mirror])
    assert story.headline == "China's imports shifted from the United States to Brazil"
    assert len(story.chart.groups) == 1
    assert story_of(amounts, 2022, [shock | {"world_share": 0.01}]).headline == "Little changed"
    assert story_of(amounts, 2022).headline == "Little changed"


@pytest.mark.parametrize(
    ("item", "earlier", "later"), [(WHEAT, "1990", "2023"), (CHICKEN, "2008-2010", "2021-2023")]
)
def test_a_report_adds_up_to_the_warehouses_own_comparisons(con, item, earlier, later):
    asked = [item, earlier, later]
    routes = read_comparison(con, item, Period.parse(earlier), Period.parse(later)).routes
    shares = shares_by(routes, lambda route: (route.exporter_cluster, route.importer_cluster))
    blocks = con.execute(
        """select exporter_cluster_id, importer_cluster_id, from_world_share, to_world_share
        from compare_cluster_flows(?, ?, ?)""",
        asked,
    ).fetchall()
    assert len(blocks) > 50
    for seller, buyer, *expected in blocks:
        found = shares[seller, buyer]
        assert [found.before, found.after] == pytest.approx(expected, abs=1e-9)
    columns = ["from_amount", "to_amount", "from_comparable", "to_comparable"]
    totals = """select from_amount, to_amount, from_comparable_amount, to_comparable_amount
        from compare_totals(?, ?, ?)"""
    sums = [sum(getattr(route, column) for route in routes) for column in columns]
    assert sums == pytest.approx(con.execute(totals, asked).fetchall()[0])


def test_a_silent_giant_is_named_and_is_no_loser(refreshed_sample):
    page = text_of(refreshed_sample / "reports" / "wheat_15_2010-2023.html")
    assert "Not reported for 2023. Russia gave no usable figures" in page
    assert "2023 is provisional" in page
    assert "Shares take the unreported trade of Russia as last known" in page
    assert "overtook" not in page
    assert not re.search(r"shifted from [^.]*Russia[^.]* to", page.split("share of")[0])


def test_the_markdown_is_short_and_has_the_pages_title(refreshed_sample):
    reports = list((refreshed_sample / "reports").glob("*.md"))
    assert len(reports) == 6
    for path in reports:
        text = path.read_text(encoding="utf-8")
        assert len(text.split()) < 800
        subject, headline = re.search("^# (.*): (.*)", text, re.MULTILINE).groups()
        assert f"{subject} {headline}" in text_of(path.with_suffix(".html"))


def test_a_top_trader_that_did_not_exist_in_the_earlier_year(db, tmp_path):
    report = compare(db, tmp_path, WHEAT, 1990, 2023)
    assert "from the USSR" in report.headline
    assert "Ukraine" in report.warnings[-1]


@pytest.mark.slow
@pytest.mark.parametrize("earlier", range(1986, 2023))
def test_every_pair_of_years_draws(db, tmp_path, earlier):
    item = WHEAT  # It has the states that ended, and the silent giants.
    with open_site(db, tmp_path, with_briefs=False) as site:
        ((_, tables),) = read_item_tables(site.con, [item])
        data = ItemData(site.items[item], tables, site.shared)
        for years in ((earlier, later) for later in range(earlier + 1, 2024)):
            periods = [Period.parse(year) for year in years]
            comparison = read_comparison(site.con, item, *periods)
            drawing = ChangeDrawing(data.item, *periods)
            drawn = draw_change(data, drawing, comparison, Wording(site.con))
            markdown = drawn.files[drawing.names[1]]
            assert len(markdown.split()) < 800, years
            assert not re.search(r"\b(None|nan|inf)\b", markdown + drawn.files[drawing.names[2]])
