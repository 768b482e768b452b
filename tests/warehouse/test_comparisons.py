"""Like-for-like amounts, verdicts and data checks, on a world small enough to work out by hand."""

import duckdb
import pytest

from krafty_lib.warehouse.fits import store_cross_year
from krafty_lib.warehouse.sql_files import read_sql
from tests.warehouse.made_fits import (
    ITEM,
    add_flows,
    made_cross_year,
    made_fit,
    publish,
    rows,
)

# Countries 1 and 2 sell; 11 to 13 buy from 1, and 21 to 23 from 2. Then 13 moves to the others.
FLOWS = {(buyer // 10, buyer): 100 for buyer in (11, 12, 13, 21, 22, 23)}
OTHERS = {route: tonnes for route, tonnes in FLOWS.items() if route != (1, 13)}
BEFORE = made_fit(2001, (1,), (2,), (11, 12, 13), (21, 22, 23))
AFTER = made_fit(2002, (1,), (2,), (11, 12), (13, 21, 22, 23))
YEARS = f"({ITEM}, 2001, 2002)"


def two_years(con, before, after, silent=(), fits=(BEFORE, AFTER)):
    """The others trade as ever; `silent` holds those who don't report in the second year."""
    add_flows(con, 2001, OTHERS | before)
    add_flows(con, 2002, OTHERS | after, silent)
    publish(con, *fits)


def judged(con, columns, country=13):
    (row,) = rows(con, f"select {columns} from country_changes where country_code = {country}")
    return row


def test_a_switch_of_supplier_is_confirmed(con):
    two_years(con, {(1, 13): 90, (2, 13): 10}, {(1, 13): 40, (2, 13): 160})
    assert judged(con, "verdict, cause, partner_shift, amount_redirected, unobserved_share") == (
        ("confirmed", "import_partners", pytest.approx(0.7), pytest.approx(70), 0)
    )
    assert judged(con, "reason") == (
        "Like for like, its imports went from 100 t to 200 t; "
        "the share of C1 fell from 90% to 20%, and that of C2 rose from 10% to 80%.",
    )


@pytest.mark.parametrize(
    ("after", "why"),
    [
        ({(1, 13): 48, (2, 13): 52}, "It trades much as before"),
        ({(1, 13): 95, (2, 13): 5}, "Its own change doesn't explain the move"),
    ],
)
def test_a_move_that_its_own_change_did_not_make_is_uncertain(con, after, why):
    two_years(con, {(1, 13): 52, (2, 13): 48}, after)
    verdict, reason = judged(con, "verdict, reason")
    assert verdict == "uncertain"
    assert reason.startswith(why)


def test_the_lesser_side_does_not_explain_a_move_of_the_main_one(con):
    steady = {(13, 11): 500, (13, 21): 500, (12, 11): 900, (22, 21): 900}
    two_years(con, steady | {(1, 13): 200}, steady | {(2, 13): 200})
    assert judged(con, "verdict") == ("uncertain",)


def test_a_route_that_nobody_reports_any_more_is_a_gap(con):
    flows = {(3, 13): (80, None), (2, 13): 20}
    two_years(con, flows, flows, silent=[3])
    assert judged(con, "verdict, unobserved_share, amount_redirected") == ("reporting_gap", 0.8, 0)
    assert "imports from C3 can't be compared: C3 didn't report in 2002" in judged(con, "reason")[0]


def test_a_switch_to_the_other_sides_figure_is_no_change(con):
    two_years(con, {(1, 13): (90, None), (2, 13): 10}, {(1, 13): (90, 1), (2, 13): 10})
    assert judged(con, "verdict, partner_shift") == ("reporting_gap", 0)


@pytest.mark.parametrize(
    ("before", "after", "silent", "expected"),
    [
        ((10, 20), (30, 40), [], ("importer", 20, 40)),
        ((10, 20), (30, 40), [13], ("exporter", 10, 30)),
        ((10, 0), (30, 40), [], ("exporter", 10, 30)),
        ((10, None), (None, 40), [], (None, None, None)),
        ((10, 20), (0, 0), [1], ("importer", 20, 0)),
        ((10, None), (0, 0), [13], ("exporter", 10, 0)),
        ((10, None), (0, 0), [1], (None, None, None)),
        ((10, 20), (30, 40), [1, 13], (None, None, None)),
        ((0, 0), (30, None), [], ("exporter", 0, 30)),
    ],
)
def test_a_route_is_compared_on_one_sides_figures(con, before, after, silent, expected):
    two_years(con, {(1, 13): before}, {(1, 13): after}, silent)
    columns = "compared_by, from_comparable_amount, to_comparable_amount"
    query = f"select {columns} from compare_flows{YEARS} where importer_code = 13"
    assert rows(con, query) == [expected]


def test_sides_that_differ_more_than_twofold_are_marked(con):
    two_years(con, {(1, 13): (10, 20), (2, 13): (50, None)}, {(1, 13): (21, 10), (2, 13): (1, 3)})
    query = f"""select from_is_disputed, to_is_disputed from compare_flows{YEARS}
        where importer_code = 13"""
    assert rows(con, query) == [(False, True)] * 2


def test_entering_and_leaving(con):
    before = made_fit(2001, (1, 3), (2,), (11, 12, 14, 15), (21, 22, 23))
    two_years(con, {(1, 14): 5, (3, 15): (5, None)}, {(2, 13): 5}, [3], (before, AFTER))
    query = "select country_code, change, verdict from country_changes where verdict is not null"
    assert sorted(rows(con, query)) == [
        (3, "left", "reporting_gap"),
        (13, "entered", "confirmed"),
        (14, "left", "confirmed"),
        (15, "left", "reporting_gap"),
    ]


def test_successors_are_the_same_partner_as_the_state_that_ended(con):
    for code, successors in (50, [51, 60]), (60, [61, 62]):
        con.execute(
            "update krafty_internal.areas set last_year = 2001, successor_codes = ? "
            "where country_code = ?",
            [successors, code],
        )
    two_years(
        con,
        {(50, 11): 300},
        {(51, 11): 100, (62, 11): 200, (51, 62): 7},
        fits=(made_fit(2001, (1, 2, 50), (11, 12)), made_fit(2002, (1, 2, 51, 62), (11, 12))),
    )
    assert judged(con, "partner_shift, unobserved_share", 11) == (0, 0)
    assert judged(con, "change, cause, reason", 50) == (
        ("left", "succession", "It ended in 2001, and was succeeded by C51, C60.")
    )
    assert judged(con, "change, reason", 62) == (
        "entered",
        "It succeeded C50, which ended in 2001.",
    )
    assert rows(con, f"from compare_flows{YEARS} where comparable_change <> 0") == []
    assert rows(con, f"from compare_trade{YEARS} where comparable_change <> 0") == []


@pytest.mark.parametrize(("n_partners", "is_silent"), [(10, True), (9, False)])
def test_a_large_trader_that_drops_one_item_is_silent_on_it(con, n_partners, is_silent):
    two_years(con, {(3, 30 + n): (10, None) for n in range(n_partners)}, {})
    query = f"select to_has_reported, unobserved_share from compare_trade{YEARS}"
    assert rows(con, f"{query} where country_code = 3") == [(not is_silent, float(is_silent))]


def test_trade_of_countries_and_clusters(con):
    add_flows(con, 2001, FLOWS | {(2, 13): 300, (12, 13): 100})
    publish(con, BEFORE)
    columns = "top_supplier, top_supplier_share, supplier_concentration, in_cluster_share"
    assert rows(con, f"select {columns} from country_exposure where country_code = 13") == [
        ("C2", 0.6, pytest.approx(0.44), 0.2)
    ]
    shares = "world_export_share, world_import_share"
    assert rows(con, f"select {shares} from clusters where cluster_id = 3") == [(0.1, 0.7)]
    assert rows(
        con,
        "select partner, amount, n_countries from cluster_partners "
        "where cluster_id = 3 and side = 'import' order by rank",
    ) == [("C1", 300, 3), ("C2", 300, 1), ("C12", 100, 1)]
    assert rows(
        con,
        "select exporter_cluster_id, importer_cluster_id, world_share from cluster_flows "
        "order by all",
    ) == [(1, 3, 0.3), (2, 3, 0.3), (2, 4, 0.3), (3, 3, 0.1)]


@pytest.mark.parametrize("macro", ["years", "clusters", "summary", "trade", "flows"])
@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("8, 2001, 2002", "Item 8 has no clusters"),
        ("7, 1999, 2002", "no clusters for 1999. Its analysed years are 2001, 2002"),
        ("7, 2001, null", "no clusters for null"),
    ],
)
def test_what_is_not_analysed_is_an_error_whatever_is_selected(con, macro, arguments, message):
    two_years(con, {(1, 13): 1}, {(2, 13): 1})
    with pytest.raises(duckdb.InvalidInputException, match=message):
        rows(con, f"select count(*) from compare_{macro}({arguments}) where to_year > 0")


@pytest.mark.parametrize(
    ("check", "damage"),
    [
        ("traders_have_one_cluster", "delete from fit_countries where country_code = 12"),
        ("traders_have_one_cluster", "delete from reported_flows where importer_code = 12"),
        ("traders_have_one_cluster", "insert into fit_countries from fit_countries limit 1"),
        ("clusters_are_described_once", "delete from fit_clusters where cluster_id = 1"),
        ("clusters_are_described_once", "update fit_clusters set cluster_name = 'Same'"),
        ("clusters_are_described_once", "update fit_clusters set typical_country_code = 1"),
        ("confidence_is_a_share", "update fit_countries set confidence = 'nan'"),
        ("confidence_is_a_share", "update fit_clusters set stability = -0.1"),
        ("changes_cover_successive_years", "delete from successive_country_changes"),
        ("changes_cover_successive_years", "delete from fit_countries where year = 2002"),
        ("changes_have_a_verdict", "update successive_country_changes set verdict = null"),
        ("changes_have_a_verdict", "update successive_country_changes set reason = null"),
        ("cluster_ids_were_issued", "update issued_cluster_ids set last_cluster_id = 3"),
        ("cross_year_clusters_have_both_years", "delete from fit_years where year = 2002"),
    ],
)
def test_each_check_finds_its_fault(con, check, damage):
    two_years(con, {(1, 13): 1}, {(2, 13): 1})
    store_cross_year(con, ITEM, [made_cross_year(2001, 2002)])
    con.execute(f"""
        insert into krafty_internal.item_settings (item_code, reported_by, recipe, seed, run_id)
        values ({ITEM}, 'both', 'default', 0, 1)
    """)
    assert rows(con, read_sql(f"checks/{check}")) == []
    con.execute(f"use krafty_internal; {damage}; use main")
    assert rows(con, read_sql(f"checks/{check}")) != []
