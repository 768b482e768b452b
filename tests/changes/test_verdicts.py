"""Moves and their verdicts, in the small world."""

import pytest

from tests.changes.small_world import BRA, DEU, EGY, MAR, OLD_SUDAN, SUDAN, Case
from tests.warehouse.made_fits import rows


def judged(con, case, columns, country=MAR, year=2012):
    where = f"item_code = {case} and country_code = {country} and to_year = {year}"
    (row,) = rows(con, f"select {columns} from country_changes where {where}")
    return row[0] if len(row) == 1 else row


def test_a_switch_that_lasts_is_confirmed_by_the_part_that_holds_in_every_year(world):
    columns = "verdict, is_lasting, side, partner_code, amount_changed, amount_redirected"
    assert judged(world, Case.SWITCH, columns) == (
        ("confirmed", True, "import", BRA, 150, pytest.approx(70))
    )
    assert judged(world, Case.SWITCH, "reason") == (
        "Its imports rose from 100 t to 200 t, in yearly means of 2009-2011 and 2012-2014. "
        "Those from Brazil rose from 10 t to 180 t, "
        "while those from Argentina fell from 90 t to 20 t."
    )


def test_a_switch_is_pending_until_it_has_three_years(world):
    columns = "verdict, is_lasting, cause, amount_changed"
    assert judged(world, Case.RECENT, columns) == ("pending", None, "import_partners", 100)
    query = (
        f"select n_moved, n_pending, n_confirmed from compare_summary({Case.RECENT}, 2011, 2012)"
    )
    assert rows(world, query) == [(1, 1, 0)]


def test_a_buyer_that_starts_to_sell_is_confirmed_by_size(world):
    assert judged(world, Case.SELLER, "verdict, cause") == ("confirmed", "export_size")


@pytest.mark.parametrize(
    ("case", "why"),
    [
        (Case.STILL, "Too little of its own trade changed"),
        (Case.TINY, "The change is too small to count"),
        (Case.BLIP, "Too little of the change holds"),
        (Case.RETURN, "Too little of the change holds"),
    ],
)
def test_a_move_without_a_lasting_material_change_is_uncertain(world, case, why):
    verdict, is_lasting, reason = judged(world, case, "verdict, is_lasting, reason")
    assert (verdict, is_lasting) == ("uncertain", False)
    assert reason.startswith(why)


@pytest.mark.parametrize(
    ("case", "years", "verdict"),
    [
        (Case.DISTANT, "2010, 2014", "confirmed"),
        (Case.RECENT, "2009, 2013", "pending"),
        (Case.BLIP, "2009, 2014", "pending"),
        (Case.BLIP, "2009, 2012", "uncertain"),
    ],
)
def test_a_distant_last_year_is_judged_with_those_before_it(world, case, years, verdict):
    query = f"select verdict from compare_years({case}, {years}) where country_code = {MAR}"
    assert rows(world, query) == [(verdict,)]


def test_a_switch_in_what_is_left_in_sight_confirms_nothing(world):
    verdict, unobserved, reason = judged(world, Case.HIDDEN, "verdict, unobserved_share, reason")
    assert (verdict, unobserved) == ("reporting_gap", pytest.approx(170 / 270))
    assert reason.startswith("63% of its imports can't be compared: Canada didn't report in 2012.")


def test_a_change_of_reporter_is_no_change_of_trade(world):
    assert judged(world, Case.OTHER_SIDE, "verdict, partner_shift") == ("reporting_gap", 0)


def test_a_states_first_year_on_record_is_no_change_of_trade(world):
    found = judged(world, Case.NEW_STATE, "change, verdict, cause", DEU, 1991)
    assert found == ("entered", "reporting_gap", None)
    assert rows(world, f"from trade_shocks where item_code = {Case.NEW_STATE}") == []


def test_successors_are_the_same_partner_as_the_state_that_ended(world):
    case = Case.SUCCESSION
    assert judged(world, case, "partner_shift, unobserved_share", EGY) == (0, 0)
    assert judged(world, case, "change, cause, reason", OLD_SUDAN) == (
        ("left", "succession", "It ended in 2011, and was succeeded by South Sudan and Sudan.")
    )
    assert judged(world, case, "change, cause", SUDAN) == ("entered", "succession")
    assert rows(world, f"from compare_trade({case}, 2011, 2012) where comparable_change <> 0") == []
    assert rows(world, f"from trade_shocks where item_code = {case}") == []


def test_clusters_continue_by_id_and_others_split_merge_appear_or_dissolve(world):
    query = f"""select event, from_cluster_name, to_cluster_name, n_countries, to_n_countries
        from cluster_changes where item_code = {Case.REGROUPED} order by all"""
    assert rows(world, query) == [
        ("appeared", None, "Group of 114", 2, 2),
        ("continued", "Group of 21", "Group of 21", 3, 4),
        ("continued", "Group of 4", "Group of 4", 2, 2),
        ("dissolved", "Group of 68", None, 2, None),
        ("merged", "Group of 170", "Group of 21", 1, 4),
        ("split", "Group of 4", "Group of 59", 1, 1),
    ]


def test_cluster_events_carry_sizes_and_shares(world):
    columns = "n_countries, from_n_countries, to_n_countries, jaccard, to_world_import_share"
    query = f"""select {columns} from cluster_changes where item_code = {Case.SWITCH}
        and to_year = 2012 and event = 'continued' and n_countries > 1 order by all"""
    assert rows(world, query) == [(2, 3, 2, 2 / 3, 2 / 7), (3, 3, 4, 3 / 4, 5 / 7)]
