"""Which of a flow's two reports is believed."""

import pytest

from krafty_lib.ingest.sources import SourceRequest
from krafty_lib.pipeline.commands import load_source
from krafty_lib.pipeline.request import Request
from tests.routes.made_reports import BUYERS, EGYPT, Report, route, rows, settle
from tests.trade_tables import query

SELLERS = (9, 10, 21, 33, 68, 100)
INDIA, ETHIOPIA = 100, 238


def honest(year=2021):
    return [Report(year, seller, buyer, 1000, 1020) for seller in SELLERS for buyer in BUYERS]


def test_a_reporter_that_is_short_with_everyone_loses(source, sample):
    source.load(honest() + [Report(2021, seller, EGYPT, 1000, 430) for seller in SELLERS])
    settle(sample)
    assert route(sample, INDIA, EGYPT, "amount, importer_amount") == {2021: (1000, 430)}
    assert route(sample, INDIA, BUYERS[0], "amount") == {2021: 1020}
    assert rows(
        sample,
        f"select distinct tonnes, preferred_side from trade_flows where importer_code = {EGYPT}",
    ) == [(1000, "exporter")]

    settle(sample, reported_by="importer")
    assert route(sample, INDIA, EGYPT, "amount, exporter_amount") == {2021: (430, None)}


def test_one_dispute_is_no_evidence_against_the_importer(source, sample):
    others = [Report(2021, seller, ETHIOPIA, 1000, 1020) for seller in SELLERS[:2]]
    source.load([*honest(), *others, Report(2021, INDIA, ETHIOPIA, 100_000, 1_400_000)])
    settle(sample)
    assert route(sample, INDIA, ETHIOPIA, "amount") == {2021: 1_400_000}


def test_between_equal_reporters_a_much_larger_figure_wins(source, sample):
    source.load([Report(2021, INDIA, EGYPT, 1000, 100), Report(2021, INDIA, ETHIOPIA, 1000, 900)])
    assert settle(sample).routes["amount"].tolist() == [1000, 900]


def test_a_reporter_that_is_high_with_everyone_loses(source, sample):
    source.load(honest() + [Report(2021, seller, EGYPT, 1000, 3000) for seller in SELLERS])
    settle(sample)
    assert route(sample, INDIA, EGYPT, "amount") == {2021: 1000}


def test_an_official_figure_beats_a_flagged_one(source, sample):
    short = [Report(2021, seller, EGYPT, 1000, 430) for seller in SELLERS[:-1]]
    flagged = [
        Report(2021, INDIA, EGYPT, 1000, 430, exporter_flag="E"),
        Report(2021, INDIA, ETHIOPIA, 500, 900, importer_flag="I"),
    ]
    source.load(honest() + short + flagged)
    settle(sample)
    assert route(sample, INDIA, EGYPT, "amount") == {2021: 430}
    assert route(sample, INDIA, ETHIOPIA, "amount") == {2021: 500}


def test_a_record_counts_in_later_years_and_not_in_earlier_ones(source, sample):
    lone = [Report(year, INDIA, EGYPT, 1000, 900) for year in (2020, 2022)]
    short = [Report(2021, seller, EGYPT, 1000, 430) for seller in SELLERS]
    source.load(honest(2020) + honest(2021) + honest(2022) + lone + short)
    settle(sample)
    assert route(sample, INDIA, EGYPT, "amount") == {2020: 900, 2021: 1000, 2022: 1000}


@pytest.mark.slow
def test_egypt_and_ethiopia_in_faos_own_figures(shared_data, tmp_path):
    file, db = shared_data / "formats/wide_names_only_both_sides_2021.csv", tmp_path / "w.duckdb"
    load_source(db, SourceRequest("files", (str(file),)), Request(), wait=0)
    totals = "select short_name || ' ' || item_code, sum(amount) from import_view group by 1"
    imports = dict(query(db, totals))
    assert imports["Egypt 15"] >= 10e6
    assert imports["Egypt 56"] >= 8.5e6
    assert imports["Ethiopia 30"] >= 1e6
