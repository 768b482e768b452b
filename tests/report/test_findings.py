"""A change report's sentences, against the flows."""

import re
from types import SimpleNamespace

import pytest

from krafty_lib.periods import Period
from krafty_lib.report.findings.comparison import comparison_findings
from krafty_lib.report.findings.structure import regrouping
from krafty_lib.report.queries.news import read_news
from krafty_lib.report.queries.site import read_items, read_source
from krafty_lib.report.queries.verdicts import Link, Verdicts
from krafty_lib.warehouse.connection import open_for_reading
from tests.trade_tables import query, write_table

WHEAT, CHICKEN = 15, 1058


def findings_of(db, item, earlier, later):
    periods = Period.parse(earlier), Period.parse(later)
    with open_for_reading(db) as con:
        (analysed,) = (each for each in read_items(con) if each.item_code == item)
        found = comparison_findings(read_news(con, read_source(con), analysed, *periods))
    return {"headline": found.headline} | {each.title: each.text for each in found.sections}


@pytest.fixture
def db(refreshed_sample):
    return refreshed_sample / "krafty.duckdb"


def test_a_silent_giant_is_compared_up_to_its_last_report(db):
    told = findings_of(db, WHEAT, 2010, 2023)
    assert "Russia (14% of exports in 2021) gave no usable report for 2023" in told["Trade"]
    assert "2023 is provisional" in told["Trade"]
    assert told["Shares"].startswith("Russia's share of exports rose from 8.6% in 2010 to 14% in")
    assert "It was 19% in 2020 and peaked at 23% in 2018." in told["Shares"]
    assert "Russia lost" not in told["Shares"]
    assert "Egypt's imports" in told["Shares"].partition("Missing reports hide")[2]


def test_trade_without_a_giant_that_is_silent_in_both_years_is_not_called_the_worlds(db):
    told = findings_of(db, WHEAT, 2022, 2023)
    assert told["Trade"].startswith("Recorded world trade")
    assert "Russia (14% of exports in 2021) gave no usable report for 2022 or 2023" in told["Trade"]
    assert "stand in" not in told["Trade"]


def test_periods_are_compared_by_their_means(db):
    told = findings_of(db, CHICKEN, "2008-2010", "2018-2020")
    ((mean,),) = query(
        db,
        "select sum(tonnes) / 3e6 from trade_flows "
        "where item_code = 1058 and year between 2018 and 2020",
    )
    (said,) = re.findall(r"to (\S+) million t a year in 2018-2020", told["Trade"])
    assert float(said) == pytest.approx(mean, rel=0.01)  # silent years are left out of a mean
    assert told["headline"].partition(";")[0].lower() in told["Trade"]
    assert "three largest exporters' share fell" in told["Structure"]


def test_a_name_that_passed_to_another_cluster_is_told_apart():
    def link(event, old_id, old, n_before):
        return Link(event, old_id, 1, old, "Europe", 7, n_before, 24)

    links = [link("continued", 1, "Buyers from Poland", 7), link("merged", 2, "Europe", 15)]
    ends = {"earlier": Period.parse(2010), "later": Period.parse(2023)}
    assert regrouping(SimpleNamespace(verdicts=Verdicts([], links), **ends))[1:3] == [
        "“Europe”, called “Buyers from Poland” in 2010, grew most, from 7 to 24 countries.",
        "“Europe” took in the 2010 cluster of that name.",
    ]


def test_counts_agree_with_the_tables(db):
    told = findings_of(db, WHEAT, 2021, 2022)
    ((stayed, moved, confirmed, gaps),) = query(
        db,
        "select n_stayed, n_moved, n_confirmed, n_reporting_gap from year_changes "
        "where item_code = 15 and to_year = 2022",
    )
    assert (
        f"Of the {stayed + moved} countries that traded in both years, {moved} " in told["Clusters"]
    )
    assert f"{confirmed or 'no'} confirmed mover" in told["headline"]
    assert (f"account for {gaps} move" in told["Clusters"]) == bool(gaps)
    assert told["Shocks"].startswith("Ukraine's exports fell from 19.4 million t to 11.2 million t")
    assert "Ukraine's exports" not in told.get("Partners", "")


def test_errors_of_the_source_make_no_news(db):
    told = findings_of(db, WHEAT, 1991, 1992)
    assert "Australia (10% of exports in 1991)" in told["Trade"]
    assert "Australia lost" not in told["Shares"]
    assert "Australia's exports fell" not in told.get("Shocks", "")


@pytest.mark.usefixtures("prefect_api", "in_bare_schema")
def test_a_country_that_stops_in_a_users_table_has_stopped(krafty, tmp_path):
    rows = [("BRA", "CHN", 2020, 22), ("USA", "JPN", 2020, 78), ("USA", "JPN", 2021, 86)]
    table = write_table(tmp_path / "nuts.csv", [(*row, "nuts") for row in rows])
    krafty("refresh", "--source", table, "--no-reports")
    ((item,),) = query(tmp_path / "krafty.duckdb", "select item_code from analyses")
    told = findings_of(tmp_path / "krafty.duckdb", item, 2020, 2021)
    assert told["Trade"] == "Trade in this source fell by 14%, from 100 t in 2020 to 86 t in 2021."
    assert "Brazil lost most (22% to 0%)" in told["Shares"]
