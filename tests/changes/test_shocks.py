"""Shocks: in the small world, on the sample, and from the command line."""

import json
import shutil
from pathlib import Path

import pytest

from benchmarks.changes.made_sources import MadeSource
from krafty_lib.warehouse.naming.subjects import OwnGroups, find_subjects
from krafty_lib.warehouse.opening import open_for_writing
from krafty_lib.warehouse.results.changes import rebuild_changes
from krafty_lib.warehouse.results.routes import settle_item, store_routes
from tests.changes.small_world import (
    ARG,
    BRA,
    CHL,
    DZA,
    EGY,
    FRA,
    PER,
    TUN,
    Case,
    both_sides,
    with_given_clusters,
)
from tests.warehouse.made_fits import made_fit, rows, store


def test_each_kind_is_found_and_a_habit_counts_for_half(world):
    query = f"""select iso3, kind, from_amount, to_amount, amount_changed from trade_shocks
        where item_code = {Case.SHOCKS} and year = 2012 and side = 'import' order by rank"""
    assert rows(world, query) == [
        ("PER", "surge", 100, 400, 300),
        ("KEN", "collapse", 300, 30, 270),
        ("TUN", "collapse", 100, 10, 90),
        ("MAR", "switch", 100, 100, 100),
        ("CHL", "surge", 100, 130, 30),
    ]


def test_a_switch_names_both_partners(world):
    query = f"select description from trade_shocks where item_code = {Case.SHOCKS} and iso3 = 'MAR'"
    assert rows(world, query)[0][0] == (
        "Morocco's imports changed partners, and in all stayed at 100 t. Those from Brazil rose "
        "from nothing to 100 t, while those from Argentina fell from 100 t to nothing."
    )


def test_a_sole_partners_figures_are_not_repeated(world):
    query = f"select description from trade_shocks where item_code = {Case.SHOCKS} and iso3 = 'PER'"
    assert rows(world, query) == [
        ("Peru's imports rose from 100 t to 400 t. All of that was with Brazil.",)
    ]


def test_size_is_in_money_where_the_source_has_prices(world):
    query = f"select size from trade_shocks where item_code = {Case.SHOCKS} and iso3 = 'PER'"
    assert rows(world, query) == [(285_000,)]
    world.execute("update krafty_internal.settled_years set usd_per_unit = 50")
    rebuild_changes(world, Case.SHOCKS.value)
    assert rows(world, query) == [(14_250,)]


def test_in_dollars_a_rise_that_the_market_shares_is_no_shock(empty, tmp_path):
    """Prices double. Peru pays the same as before, and Chile buys four times as much."""
    before = dict.fromkeys([(ARG, DZA), (ARG, EGY), (FRA, TUN), (BRA, PER), (BRA, CHL)], 100)
    after = dict.fromkeys(before, 200) | {(BRA, PER): 100, (BRA, CHL): 800}
    years = {2011: both_sides(before), 2012: both_sides(after)}
    MadeSource({9001: years}, is_in_dollars=True).load(empty, tmp_path)
    with_given_clusters(empty, {9001: dict.fromkeys(years, ())})
    query = "select iso3, amount_changed from trade_shocks order by rank"
    assert rows(empty, query) == [("CHL", 600_000), ("BRA", 600_000)]


@pytest.mark.parametrize(
    ("year", "iso3", "story"),
    [
        (2022, "UKR", "Ukraine's exports fell from 19.4 million t to 11.2 million t."),
        (2023, "IND", "India's exports fell from 6.8 million t to 158,000 t."),
    ],
)
def test_known_events_lead_their_year(sample, year, iso3, story):
    query = f"""select description from trade_shocks
        where item_code = 15 and year = {year} and iso3 = '{iso3}' and rank <= 3"""
    assert rows(sample, query)[0][0].startswith(story)


def test_silence_and_errors_of_the_source_are_no_shocks(sample):
    query = """select iso3, year from trade_shocks where item_code = 15 and (
        iso3 = 'RUS' and year >= 2022 or iso3 = 'EGY' and year = 2022 or iso3 = 'LCA'
        or iso3 = 'AUS' and year between 1992 and 1996
    )"""
    assert rows(sample, query) == []


def test_one_members_gap_is_no_shock_of_a_group(sample_path, tmp_path):
    """Australia's wheat is withheld from 1992 to 1995, while its chicken is reported."""
    with open_for_writing(Path(shutil.copy(sample_path, tmp_path))) as con:
        (group,) = find_subjects(con, ["both"], [], OwnGroups.parse({"both": ["15", "1058"]}, None))
        settled = settle_item(con, group)
        store_routes(con, settled)
        store(con, made_fit(1992, (10,)), made_fit(1996, (10,)), item=group.code)
        rebuild_changes(con, group.code)
        query = (
            f"select country_code, partner_code from trade_shocks where item_code = {group.code}"
        )
        involved = {code for shock in rows(con, query) for code in shock}
    assert involved
    assert 10 not in involved


def test_the_command_lists_shocks_by_size(krafty, sample_path):
    listed = krafty("shocks", "--db", sample_path, "--item", "wheat", "--year", 2022, "--limit", 1)
    assert listed.startswith(" 1. Wheat, 2022: exports fell\n    Ukraine's exports fell")
    options = "--country", "Russia", "--year", "2000-2020", "--limit", 50, "--format", "json"
    found = json.loads(krafty("shocks", "--db", sample_path, *options))
    assert {(each["short_name"], each["item_code"]) for each in found} == {
        ("Russia", 15),
        ("Russia", 1058),
    }
    assert [each["size"] for each in found] == sorted((e["size"] for e in found), reverse=True)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("shocks", "--year", 1950), "Nothing is clustered for 1950"),
        (("shocks", "--year", "soon"), "neither a year nor a period"),
        (("compare", "2008-2012", "2010-2014"), "two periods that don't overlap"),
        (("compare", "2008-10", 2023), "Write both years in full"),
        (("compare", "1984-1986", 2023), "no trade in"),
    ],
)
def test_years_that_cannot_be_answered_are_refused(krafty, sample_path, arguments, message):
    assert message in krafty(*arguments, "--db", sample_path, fails=True)
