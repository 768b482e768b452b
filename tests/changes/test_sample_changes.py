"""Verdicts and comparisons on the sample, through the real recipe."""

import re

import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

from benchmarks.changes.verdicts import null_trials, planted_trials, run_trials, sample_years
from krafty_lib.trade.matrix import Recipe
from krafty_lib.warehouse.database.sql_files import read_sql_folder
from tests.warehouse.made_fits import rows


def one(con, query):
    (row,) = rows(con, query)
    return row


@pytest.mark.parametrize(
    ("macro", "table"),
    [("years", "country_changes"), ("clusters", "cluster_changes"), ("summary", "year_changes")],
)
def test_macros_take_a_name_and_either_order_and_give_the_stored_changes(sample, macro, table):
    stored = rows(sample, f"from {table} where item_code = 15 and to_year = 2022 order by all")
    assert stored
    assert rows(sample, f"from compare_{macro}(' Wheat', 2022, 2021) order by all") == stored


def test_a_year_against_itself_shows_no_change(sample):
    query = "select ari, n_moved, redirected_share from compare_summary('chicken', 2021, 2021)"
    assert one(sample, query) == (1, 0, 0)


def test_ari_is_scikit_learns(sample):
    where = "where item_code = 1058 and to_year = 2015"
    query = f"select from_cluster_id, to_cluster_id from country_changes {where}"
    labels = np.array(rows(sample, f"{query} and change in ('stayed', 'moved')")).T
    assert one(sample, f"select ari from year_changes {where}")[0] == pytest.approx(
        adjusted_rand_score(*labels)
    )


@pytest.mark.slow
def test_threads_change_no_bit(sample):
    relations = ["compare_periods(15, 1989, 1991, 2021, 2023)", "country_exposure"]
    relations += ["import_view", "cluster_partners", "cluster_flows", "clusters"]
    results = []
    for threads in 1, 4:
        sample.execute(f"set threads = {threads}")
        results.append([rows(sample, f"from {each} order by all") for each in relations])
    sample.execute("reset threads")
    assert results[0] == results[1]


def test_russias_chicken_ban(sample):
    query = "select trade_change from compare_years(1058, 2013, 2015) where short_name = 'Russia'"
    assert one(sample, query)[0].startswith(
        "Its imports fell from 531,000 t to 257,000 t. Those from the United States fell from "
    )


def test_russias_silence_is_unknown_and_not_zero(sample):
    query = """select iso3, to_amount, last_reported_year, silence
        from compare_trade(15, 2010, 2023)
        where (iso3, side) in (('RUS', 'export'), ('EGY', 'import')) order by iso3"""
    egypt, russia = rows(sample, query)
    assert russia[1:3] == (None, 2021)
    assert egypt[3].endswith("of its imports can't be compared: Russia didn't report in 2023.")


def test_a_periods_amount_is_the_mean_of_its_years(sample):
    mean = """select sum(amount) / 3 from export_view
        where item_code = 1058 and iso3 = 'BRA' and year between 2008 and 2010"""
    compared = """select from_amount from compare_periods('chicken', 2008, 2010, 2021, 2023)
        where iso3 = 'BRA' and side = 'export'"""
    assert one(sample, compared) == pytest.approx(one(sample, mean))


def test_a_silent_giants_one_year_is_not_taken_for_a_periods_mean(sample):
    query = "select growth from compare_totals('wheat', '2018-2020', '2021-2023')"
    assert one(sample, query)[0] == pytest.approx(-0.072, abs=0.001)


def test_wheat_shifts_to_the_black_sea_though_russia_is_silent(sample):
    query = """select member_codes, share_change from compare_cluster_trade('wheat', 2010, 2023)
        where side = 'export' and share_change > 0 order by rank limit 1"""
    members, gain = one(sample, query)
    assert {185, 230} & set(members[:2])
    assert gain > 0.05


def test_nothing_mostly_hidden_or_suspect_is_a_confirmed_move(sample):
    query = """from country_changes where verdict = 'confirmed' and (unobserved_share > 0.5
        or item_code = 15 and (iso3 = 'LCA' or iso3 = 'AUS' and to_year between 1992 and 1996))"""
    assert rows(sample, query) == []


def test_a_partner_that_ended_is_named_with_its_successors(sample):
    query = "select description from trade_shocks where item_code = 15 and year = 1992"
    assert any("to the USSR and its successors" in text for (text,) in rows(sample, query))


def test_hubs_are_entrepots_and_not_growers_that_also_buy(sample):
    hubs = set(
        rows(sample, "select item_code, year, iso3 from country_exposure where is_likely_hub")
    )
    assert (1058, 2010, "HKG") in hubs
    assert not {(15, 2023, "BRA"), (1058, 2010, "NLD"), (1058, 2010, "FRA")} & hubs


@pytest.mark.parametrize("name", read_sql_folder("examples"))
def test_example_has_an_answer(sample, name):
    assert rows(sample, read_sql_folder("examples")[name])


@pytest.mark.slow
@pytest.mark.parametrize("is_two_sided", [False, True])
@pytest.mark.parametrize("item_code", [15, 1058])
def test_planted_changes_are_found_and_noise_and_silence_are_not(tmp_path, item_code, is_two_sided):
    tonnes, rng = sample_years(tmp_path, [2021])[item_code, 2021], np.random.default_rng(0)
    nothing = list(null_trials(tonnes, rng))
    trials = [*nothing, *planted_trials(tonnes, rng)]
    counts = run_trials(tmp_path, tonnes, trials, Recipe(), rng, is_two_sided=is_two_sided)
    for trial in nothing:
        assert counts[trial.kind]["pending"] == 0
    for kind in counts.keys() - {trial.kind for trial in nothing}:
        assert counts[kind]["shocks"] >= counts[kind]["cases"] - 1 > 0
    switches = counts["an importer switches"]
    assert switches["pending"] == switches["moved"] >= switches["cases"] - 1


def test_a_brief_names_no_partner_of_under_one_percent(sample):
    briefs = rows(sample, "select n_partners, main_partners from country_brief(null)")
    shares = [share for _, text in briefs for share in re.findall(r"([\d.]+)%", text)]
    assert min(map(float, shares)) >= 1
    assert any(n_partners > 1 and text.count("%") == 1 for n_partners, text in briefs)
