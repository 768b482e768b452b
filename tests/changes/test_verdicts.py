"""Moves and their verdicts, in the small world."""

import pytest

from tests.changes.small_world import ARG, EGY, MAR, OLD_SUDAN, SUDAN, TUN, Case
from tests.warehouse.made_fits import rows


def judged(con, case, columns, country=MAR, year=2012):
    where = f"item_code = {case} and country_code = {country} and to_year = {year}"
    (row,) = rows(con, f"select {columns} from country_changes where {where}")
    return row[0] if len(row) == 1 else row


def test_a_switch_of_supplier_is_confirmed_by_the_partner_of_its_new_cluster(world):
    columns = "verdict, cause, partner_shift, amount_redirected, unobserved_share, is_large"
    assert judged(world, Case.SWITCH, columns) == (
        ("confirmed", "import_partners", pytest.approx(0.7), pytest.approx(70), 0, True)
    )
    assert judged(world, Case.SWITCH, "reason") == (
        "Its imports rose from 100 t to 200 t; the share of Brazil rose from 10% to 80%. "
        "That share is 100% in the rest of its new cluster, and was 0% in the old cluster."
    )


def test_a_buyer_that_starts_to_sell_is_confirmed_by_size(world):
    assert judged(world, Case.SELLER, "cause, reason") == (
        "export_size",
        "Its exports rose from nothing to 300 t. "
        "The mean per country is 300 t in the rest of its new cluster, "
        "and was 0 t in the old cluster.",
    )


def test_a_slow_drift_is_confirmed_from_three_years_before(world):
    verdict, reason = judged(world, Case.DRIFT, "verdict, reason")
    assert verdict == "confirmed"
    assert reason.startswith("Since 2009, its imports stayed at 100 t; the share of Brazil rose")


@pytest.mark.parametrize(
    ("case", "why"),
    [
        (Case.STILL, "It trades much as before"),
        (Case.WRONG_WAY, "Its own change doesn't point to its new cluster"),
        (Case.TINY, "Its change is too small to count"),
        (Case.RETURN, "It only went back to its earlier trade"),
        (Case.SLUMP, "One year's fall of a small trade"),
    ],
)
def test_a_move_that_no_material_change_of_its_own_made_is_uncertain(world, case, why):
    verdict, reason = judged(world, case, "verdict, reason")
    assert verdict == "uncertain"
    assert reason.startswith(why)


def test_a_switch_in_what_is_left_in_sight_confirms_nothing(world):
    verdict, unobserved, reason = judged(world, Case.HIDDEN, "verdict, unobserved_share, reason")
    assert (verdict, unobserved) == ("reporting_gap", pytest.approx(170 / 270))
    assert reason.startswith("63% of its imports can't be compared: Canada didn't report in 2012.")


def test_a_change_of_reporter_is_no_change_of_trade(world):
    assert judged(world, Case.OTHER_SIDE, "verdict, partner_shift") == ("reporting_gap", 0)


def test_a_move_lasts_unless_it_is_undone_and_is_unknown_until_the_next_year(world):
    cases = Case.SWITCH, Case.BLIP, Case.DRIFT
    assert [judged(world, case, "is_lasting") for case in cases] == [True, False, None]
    assert judged(world, Case.SWITCH, "is_lasting", EGY) is None


def test_entering_counts_only_if_it_is_material(world):
    assert judged(world, Case.ROUTES, "change, cause") == ("entered", "import_size")
    assert judged(world, Case.AMONG_MANY, "change, verdict", TUN) == ("entered", "uncertain")


def test_successors_are_the_same_partner_as_the_state_that_ended(world):
    case = Case.SUCCESSION
    assert judged(world, case, "partner_shift, unobserved_share", EGY) == (0, 0)
    assert judged(world, case, "change, cause, reason", OLD_SUDAN) == (
        ("left", "succession", "It ended in 2011, and was succeeded by South Sudan, Sudan.")
    )
    assert judged(world, case, "change, cause", SUDAN) == ("entered", "succession")
    assert rows(world, f"from compare_trade({case}, 2011, 2012) where comparable_change <> 0") == []
    assert rows(world, f"from trade_shocks where item_code = {case}") == []


def test_one_country_among_many_does_not_continue_a_cluster(world):
    assert judged(world, Case.AMONG_MANY, "change", ARG) == "moved"
    assert judged(world, Case.SWITCH, "change", ARG) == "stayed"


def test_cluster_events_carry_sizes_and_shares(world):
    columns = "n_countries, from_n_countries, to_n_countries, to_world_import_share"
    query = f"""select {columns} from cluster_changes where item_code = {Case.SWITCH}
        and to_year = 2012 and event = 'continued' and n_countries > 1 order by all"""
    assert rows(world, query) == [(2, 3, 2, 2 / 7), (3, 3, 4, 5 / 7)]
