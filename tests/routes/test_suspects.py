"""Errors of the source, and real events that look like them."""

import pytest

from krafty_lib.warehouse.results.routes import judge_reports
from tests.routes.made_reports import (
    AUSTRALIA,
    BRAZIL,
    BUYERS,
    EGYPT,
    Report,
    route,
    rows,
    settle,
    side,
    steady,
)

INDIA, MOZAMBIQUE, SAINT_LUCIA, SAUDI_ARABIA = 100, 144, 189, 194
GEORGIA, KIRIBATI, RUSSIA = 73, 83, 185
YEARS = range(2010, 2019)


def suspects(con):
    return rows(con, "select distinct year, exporter_code from suspect_flows order by all")


def world():
    return [report for seller in range(23, 34) for report in steady(seller, YEARS, 100)]


def test_the_samples_errors_and_nothing_else(sample):
    withheld = [(year, AUSTRALIA) for year in range(1992, 1996)]
    assert suspects(sample) == [*withheld, (2012, RUSSIA), (2013, RUSSIA), (2021, BRAZIL)]


def test_a_misbooking_is_held_for_as_long_as_it_lasts(sample):
    settle(sample)
    assert route(sample, RUSSIA, KIRIBATI, "amount, exporter_amount") == {
        2012: (0, 432_257),
        2013: (0, 497_712),
    }
    georgia = route(sample, RUSSIA, GEORGIA)
    assert georgia[2012] == georgia[2013] == (0, georgia[2011][0])


def test_australias_wheat_is_withheld_and_indias_is_banned(sample):
    settle(sample)
    australia = side(sample, AUSTRALIA, "amount, held_amount, is_suspect")
    # All of 1991's exports but those to the USSR, which had ended.
    assert australia[1992] == (0, 9_817_475, True)
    assert side(sample, INDIA, "amount < 2e5, is_reporting")[2023] == (True, True)


def test_saint_lucias_chicken_is_left_out_and_kept_as_reported(sample):
    flow = f"item_code = 1058 and year = 2021 and importer_code = {SAINT_LUCIA}"
    ((reported, is_suspect),) = rows(
        sample, f"select tonnes, is_suspect from trade_flows where {flow} and exporter = 'Brazil'"
    )
    assert reported > 300_000
    assert is_suspect
    imports = f"select sum(amount) from import_view where {flow}".replace("importer", "country")
    before_analysis = rows(sample, imports)
    assert before_analysis[0][0] < 20_000

    settle(sample, 1058)
    assert rows(sample, imports) == before_analysis
    assert route(sample, BRAZIL, SAINT_LUCIA, "amount, exporter_amount")[2021] == (0, reported)
    saudi = route(sample, BRAZIL, SAUDI_ARABIA, "amount, held_amount, is_suspect")
    assert saudi[2021] == (0, saudi[2020][0], True)


@pytest.mark.parametrize(("by_importer", "years"), [(None, [2015, 2016]), (400_000, [])])
def test_more_than_the_world_trades_needs_a_partners_word(source, sample, by_importer, years):
    small = [Report(year, MOZAMBIQUE, BUYERS[0], 4) for year in YEARS]
    huge = [Report(year, MOZAMBIQUE, EGYPT, 500_000, by_importer) for year in (2015, 2016)]
    source.load(world() + small + huge)
    assert suspects(sample) == [(year, MOZAMBIQUE) for year in years]
    settle(sample)
    assert side(sample, MOZAMBIQUE, "is_reporting")[2017]


def test_a_giant_that_starts_to_report_is_no_error(source, sample):
    source.load([*world(), Report(2015, MOZAMBIQUE, EGYPT, 500_000)])
    assert suspects(sample) == []


def test_an_own_table_is_taken_at_its_word(source, sample):
    reports = world() + steady(BRAZIL, YEARS[:4]) + steady(BRAZIL, [2014], 0.01)
    source.load(reports)
    assert suspects(sample) == [(2014, BRAZIL)]
    source.load(reports, lists_reports=False)
    assert suspects(sample) == []


def test_missing_weights_leave_the_values_believed(source, sample):
    source.load(world() + steady(BRAZIL, YEARS), price=2)
    sample.execute(f"""
        update krafty_internal.reported_flows set exporter_tonnes = 0.01
        where exporter_code = {BRAZIL} and year = 2014
    """)
    judge_reports(sample)
    settle(sample)
    assert side(sample, BRAZIL, "amount, is_silent")[2014] == (0, True)
    settle(sample, measure="value")
    assert side(sample, BRAZIL, "amount, is_silent")[2014] == (24_000, False)
