"""Like-for-like amounts, periods and refusals of the compare_ macros, in the small world."""

import duckdb
import pytest

from benchmarks.changes.made_sources import MadeSource
from krafty_lib.warehouse.results.analyses import Analysis, save_current
from tests.changes.small_world import (
    ARG,
    BRA,
    CAN,
    DZA,
    EGY,
    FRA,
    JPN,
    KEN,
    MAR,
    TUN,
    Case,
    with_given_clusters,
)
from tests.warehouse.made_fits import rows


def test_a_route_is_compared_on_one_sides_figures(world):
    query = f"""select exporter_code, importer_code, compared_by, from_comparable_amount,
        to_comparable_amount, to_amount, from_is_disputed, to_is_disputed
        from compare_flows({Case.ROUTES}, 2011, 2012)"""
    found = {row[:2]: row[2:] for row in rows(world, query)}
    assert {route: figures[:4] for route, figures in found.items() if route[0] == CAN} == {
        (CAN, TUN): ("importer", 20, 0, 0),
        (CAN, JPN): (None, None, None, None),
        (CAN, KEN): (None, None, None, None),
    }
    assert found[FRA, JPN][:4] == ("exporter", 10, 30, 30)
    assert found[FRA, TUN][:4] == (None, None, None, 40)
    assert found[FRA, KEN][:4] == ("exporter", 10, 0, 0)
    assert found[FRA, MAR][:4] == ("exporter", 0, 30, 30)
    assert found[FRA, EGY][4:] == (True, False)


def test_silent_years_are_left_out_of_a_like_for_like_mean_but_not_of_the_recorded_one(world):
    query = f"""select exporter_code, importer_code, to_amount, to_comparable_amount
        from compare_flows({Case.ROUTES}, 2011, '2011-2013')"""
    means = {row[:2]: row[2:] for row in rows(world, query)}
    assert (means[FRA, MAR], means[CAN, KEN]) == ((30, 30), (10 / 3, 10))


def test_the_trade_between_clusters_has_the_later_members_in_both_years(world):
    query = f"""select exporter_cluster_name, importer_cluster_name, from_amount, to_amount,
        top_exporter_code, top_importer_code
        from compare_cluster_flows({Case.SWITCH}, 2011, 2012)"""
    assert rows(world, query) == [
        ("Group of 21", "Group of 40", 310, 460, BRA, MAR),
        ("Group of 9", "Group of 40", 90, 40, ARG, MAR),
        ("Group of 9", "Group of 4", 200, 200, ARG, DZA),
    ]


@pytest.mark.parametrize(("earlier", "was"), [(2011, 1000), (2010, 0)])
def test_a_silent_giant_is_no_collapse_and_makes_no_winners(world, earlier, was):
    query = f"""select top_country, from_amount, to_amount, to_world_share, carried_share
        from compare_cluster_trade({Case.GIANT_SILENT}, {earlier}, 2012) where side = 'export'"""
    assert sorted(rows(world, query)) == [
        ("Argentina", 300, 300, 300 / 1600, 0),
        ("Brazil", 300, 300, 300 / 1600, 0),
        ("Canada", was, 1000, 1000 / 1600, 1),
    ]


def test_a_state_that_ended_is_in_the_cluster_of_its_heir(world):
    query = f"""select from_amount, to_amount, share_change
        from compare_cluster_flows({Case.SUCCESSION}, 2011, 2012)"""
    assert sorted(rows(world, query)) == [(200, 200, 0), (300, 300, 0), (300, 300, 0)]


def test_those_that_stopped_trading_keep_their_earlier_trade(world):
    query = f"""select exporter_cluster_name, from_amount, to_amount
        from compare_cluster_flows({Case.REGROUPED}, 2011, 2012)
        where exporter_cluster_id is null"""
    assert rows(world, query) == [("Former traders", 5, 0)]


def test_a_partner_that_is_no_longer_listed_has_not_stopped_trading(empty, tmp_path):
    """France drops Tunisia from every item at once, and Kenya from the first item alone."""
    items = {
        item: {
            2011: {(FRA, partner): (100, None) for partner in (TUN, KEN, EGY)},
            2012: {(FRA, EGY): (100, None)} | ({(FRA, KEN): (100, None)} if item > 9001 else {}),
        }
        for item in range(9001, 9061)
    }
    MadeSource(items).load(empty, tmp_path)
    with_given_clusters(empty, {9001: {2011: (), 2012: ()}})
    empty.execute("delete from krafty_internal.partner_spans")  # as a newer release might
    query = "select importer_code, comparable_change from compare_flows(9001, 2011, 2012)"
    assert dict(rows(empty, query)) == {EGY: 0, KEN: -100, TUN: None}


def test_a_start_with_many_partners_at_once_is_a_first_report(empty, tmp_path):
    """France starts with ten buyers, and Canada as much with one."""
    before = {(ARG, EGY): (1, None)}
    after = {(FRA, buyer): (100, None) for buyer in (EGY, 1, 2, 3, 4, 7, 8, 9, 10, 11)}
    MadeSource({9001: {2011: before, 2012: after | before | {(CAN, EGY): (1000, None)}}}).load(
        empty, tmp_path
    )
    with_given_clusters(empty, {9001: {2011: (), 2012: ()}})
    query = """select country_code, comparable_change from compare_trade(9001, 2011, 2012)
        where side = 'export'"""
    assert dict(rows(empty, query)) == {ARG: 0, CAN: 1000, FRA: None}


def test_periods_have_the_clusters_of_their_last_years(world):
    query = f"""select from_amount, to_amount, from_year, to_year, change, verdict
        from compare_periods({Case.SWITCH}, 2009, 2010, 2012, 2013) where country_code = {MAR}"""
    assert rows(world, query) == [(100, 200, 2010, 2013, "moved", "confirmed")]


def test_structure_counts_a_silent_trader_at_its_last_known_amounts(world):
    columns = "from_export_concentration, to_export_concentration, to_carried_share"
    before, after = (299**2 + 301**2 + 170**2) / 770**2, (201**2 + 399**2 + 170**2) / 770**2
    query = (
        f"select {columns}, to_in_continent_share from compare_structure({Case.HIDDEN}, 2011, 2012)"
    )
    assert rows(world, query) == [pytest.approx((before, after, 170 / 770, 300 / 770))]


def test_exposure_says_what_silence_hides(world):
    columns = "imports, exports, top_supplier, top_supplier_share, in_cluster_share, silence"
    query = f"""select {columns} from country_exposure where item_code = {Case.HIDDEN}
        and year = 2012 and country_code in ({CAN}, {MAR}) order by country_code"""
    canada, morocco = rows(world, query)
    assert canada[:2] == (0, None)
    assert canada[5] == "Canada didn't report in 2012. About 170 t of exports are unseen."
    assert morocco == (100, 0, "Canada", 170 / 270, 0, "About 170 t of imports are unseen.")


def test_answers_come_from_the_stored_routes_and_not_from_newer_flows(world):
    queries = [
        f"from compare_trade({Case.SWITCH}, 2011, 2012)",
        "from country_exposure order by all",
    ]
    answers = [rows(world, query) for query in queries]
    for table in "reported_flows", "country_years", "source_years":
        world.execute(f"delete from krafty_internal.{table}")
    assert [rows(world, query) for query in queries] == answers


def test_similar_countries_leave_out_an_item_of_earlier_data(world):
    query = "from similar_countries('Egypt', in_year := 2012)"
    of_all = rows(world, query)
    world.execute("update krafty_internal.current_source set checksum = 'newer'")
    assert rows(world, query) == of_all

    save_current(world, Analysis(Case.SWITCH.value, "SWITCH"), run_id=2, inputs_digest="")
    # In that item Egypt and Algeria buy 100 t from Argentina, and Morocco 40 t of its 200 t.
    assert rows(world, f"select similar_country, similarity {query}") == [
        ("Algeria", 1),
        ("Morocco", pytest.approx((40 / 200) ** 0.5, abs=1e-6)),
    ]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        ("years(8, 2011, 2012)", "Item 8 has no clusters"),
        ("flows('teff', 2011, 2012)", "No analysed item is called teff"),
        ("trade(9001, 1999, 2012)", "no clusters for 1999. Its analysed years are 2009 to 2014"),
        ("clusters(9001, 2011, null)", "no clusters for null"),
        ("summary(9001, 'then', 2012)", "then is neither a year nor a period"),
        ("structure(9001, '2007-2011', 2012)", "lacks trade in some years of 2007-2011"),
        ("cluster_flows(9001, 2011, 2030)", "no clusters for 2030"),
        ("cluster_trade('teff', 2011, 2012)", "No analysed item is called teff"),
        ("totals(9001, 2011, 'now')", "now is neither a year nor a period"),
        ("periods(9001, 2012, 2011, 2013, 2013)", "2012-2011 is neither a year nor a period"),
    ],
)
def test_what_is_not_analysed_is_an_error_whatever_is_selected(built_world, call, message):
    with pytest.raises(duckdb.InvalidInputException, match=message):
        rows(built_world, f"select count(*) from compare_{call} where to_year > 0")
