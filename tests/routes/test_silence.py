"""Silent reporters, their held routes, and trade that nobody observed."""

from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from krafty_lib.warehouse.results.routes import judge_reports
from tests.routes.made_reports import (
    ARGENTINA,
    BRAZIL,
    BUYERS,
    CANADA,
    EGYPT,
    MAIZE,
    MadeSource,
    Report,
    route,
    rows,
    settle,
    side,
    steady,
)
from tests.warehouse.made_fits import rolled_back

GERMANY, RUSSIA, USSR = 79, 185, 228
YEARS = range(2010, 2017)


def test_russia_is_carried_in_the_sample(sample):
    settle(sample)
    russia = side(sample, RUSSIA, "amount, held_amount, is_carried, last_reported_year")
    assert russia[2021] == (27_263_087.42, 0, False, 2021)
    assert russia[2022] == russia[2023] == (0, 27_263_087.42, True, 2021)
    egypt = side(sample, EGYPT, "is_silent, is_carried, unobserved_amount > 5e6", "import")
    assert egypt[2022] == (False, False, True)


def test_partners_dont_see_germany_before_it_was_one_state(source, sample):
    source.load([Report(1990, BRAZIL, GERMANY, 3), Report(1991, BRAZIL, GERMANY, 9000)])
    settle(sample)
    germany = side(sample, GERMANY, "is_silent", "import")
    assert (germany[1990], germany[1991]) == (True, False)


def test_routes_are_held_for_three_years_and_stay_unobserved(source, sample):
    source.load(steady(CANADA, YEARS) + steady(BRAZIL, [2010, 2016], 70))
    settle(sample)
    assert route(sample, BRAZIL, BUYERS[0], "amount, held_amount, unobserved_amount") == {
        2010: (70, 0, 0),
        **dict.fromkeys([2011, 2012, 2013], (0, 70, 70)),
        **dict.fromkeys([2014, 2015], (0, 0, 70)),
        2016: (70, 0, 0),
    }
    assert side(sample, BRAZIL, "is_silent, is_carried")[2014] == (True, False)


def test_a_route_is_held_only_while_no_end_that_saw_it_reports(source, sample):
    saw, never_saw, sees_later = BUYERS[:3]
    source.load(
        [
            *steady(CANADA, YEARS[:4], by_importer=1000),
            Report(2010, BRAZIL, saw, 50, 50),
            Report(2010, BRAZIL, never_saw, 60),
            Report(2010, BRAZIL, sees_later, 70),
            Report(2012, BRAZIL, sees_later, None, 5),
        ]
    )
    settle(sample)
    assert route(sample, BRAZIL, saw) == {2010: (50, 0)}
    assert route(sample, BRAZIL, never_saw)[2013] == (0, 60)
    assert route(sample, BRAZIL, sees_later) == {2010: (70, 0), 2011: (0, 70), 2012: (5, 0)}


def test_a_state_that_ended_is_not_silent(source, sample):
    source.load(
        [*steady(CANADA, [1991, 1992]), *steady(USSR, [1991]), Report(1991, BRAZIL, USSR, 9)]
    )
    settle(sample)
    assert route(sample, USSR, BUYERS[0]).keys() == route(sample, BRAZIL, USSR).keys() == {1991}


def test_a_reporter_can_withhold_one_item(source, sample):
    others = [r for seller in (BRAZIL, ARGENTINA) for r in steady(seller, YEARS, item=MAIZE)]
    wheat = [*steady(CANADA, YEARS), *steady(BRAZIL, [2010]), Report(2010, ARGENTINA, EGYPT, 5000)]
    source.load(others + wheat)
    settle(sample)
    assert [year for year, silent in side(sample, BRAZIL, "is_silent").items() if silent] == [
        *range(2011, 2016)
    ]
    assert route(sample, ARGENTINA, EGYPT).keys() == {2010}


def test_partners_can_show_that_trade_really_stopped(source, sample):
    source.load(
        steady(CANADA, [2010, 2011], by_importer=1000)
        + steady(BRAZIL, [2010], by_importer=1000)
        + steady(BRAZIL, [2010, 2011], item=MAIZE)
    )
    settle(sample)
    assert side(sample, BRAZIL, "is_reporting, unobserved_amount")[2011] == (True, 0)


def test_in_an_own_table_no_rows_means_no_trade(source, sample):
    source.load(steady(CANADA, [2010, 2011]) + steady(BRAZIL, [2010]), lists_reports=False)
    settled = settle(sample)
    assert settled.totals["world_amount"].tolist() == [24_000, 12_000]
    assert not settled.sides["is_silent"].any()
    assert not settled.sides["unobserved_amount"].any()


def test_unspecified_partners_are_unobserved_unless_they_report(source, sample):
    source.load([*steady(BRAZIL, [2010, 2011]), Report(2011, BRAZIL, EGYPT, None, 300)])
    sample.execute(f"""
        insert into krafty_internal.unspecified_flows (item_code, year, country_code, side, tonnes)
        values (15, 2010, {BRAZIL}, 'export', 500), (15, 2011, {BRAZIL}, 'export', 500)
    """)
    settled = settle(sample)
    assert side(sample, BRAZIL, "unobserved_amount") == {2010: 500, 2011: 200}
    assert settled.totals["unobserved_amount"].tolist() == [500, 200]


@pytest.mark.parametrize("last_year", [1993, 2021])
def test_later_years_change_no_earlier_route(sample, last_year):
    whole = settle(sample).routes
    for table in ("reported_flows", "source_years", "country_years"):
        sample.execute(f"delete from krafty_internal.{table} where year > {last_year}")
    judge_reports(sample)
    for column, values in settle(sample).routes.items():
        np.testing.assert_array_equal(values, whole[column][whole["year"] <= last_year])


@settings(max_examples=5)
@given(
    st.dictionaries(
        st.tuples(
            st.sampled_from(YEARS), st.sampled_from([BRAZIL, CANADA]), st.sampled_from([4, 5])
        ),
        st.sampled_from([(10, None), (None, 20), (30, 30)]),
        min_size=6,
    )
)
def test_held_routes_agree_with_a_walk_through_the_years(open_copy, figures):
    reporters = {
        (year, end)
        for (year, *ends), amounts in figures.items()
        for end, amount in zip(ends, amounts, strict=True)
        if amount
    }
    last_seen, expected = {}, {}
    for year in sorted({year for year, *_ in figures}):
        for ends in product([BRAZIL, CANADA], [4, 5]):
            if amounts := figures.get((year, *ends)):
                last_seen[ends] = dict(zip(ends, amounts, strict=True))
            elif seen := last_seen.get(ends):
                if any(amount and (year, end) in reporters for end, amount in seen.items()):
                    del last_seen[ends]
                else:
                    expected[year, *ends] = max(filter(None, seen.values()))

    with rolled_back(open_copy) as con:
        MadeSource(con).load([Report(*key, *amounts) for key, amounts in figures.items()])
        settle(con)
        unobserved = rows(
            con,
            """select (year, exporter_code, importer_code), unobserved_amount
            from krafty_internal.settled_routes where unobserved_amount > 0""",
        )
    assert dict(unobserved) == expected
