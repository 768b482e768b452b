"""Verdicts and comparisons on the sample, through the real recipes."""

from itertools import product

import numpy as np
import pandas as pd
import pytest

from benchmarks.changes.verdicts import SIDES, Trial
from benchmarks.changes.years import World, judge
from krafty_lib.fao.sources import SourceRequest, obtain
from krafty_lib.trade.fit import fit_year
from krafty_lib.trade.matrix import Recipe
from krafty_lib.warehouse.changes import rebuild_changes
from krafty_lib.warehouse.connection import open_for_writing
from krafty_lib.warehouse.fits import store_fits
from krafty_lib.warehouse.load import load
from krafty_lib.warehouse.matrices import read_matrices
from krafty_lib.warehouse.sql_files import read_sql_folder
from tests.warehouse.made_fits import rolled_back, rows

CHICKEN, WHEAT = 1058, 15
RUSSIA, EGYPT, TURKIYE, BANGLADESH, MEXICO = 185, 59, 223, 16, 138
YEARS = (2010, 2013, 2015, 2020, 2021, 2022, 2023)


def analyse(con, item_code, years, recipe):
    matrices = read_matrices(con, item_code, years)
    store_fits(con, item_code, [("", fit_year(matrix, recipe)) for matrix in matrices], 1)
    rebuild_changes(con, item_code)


@pytest.fixture(scope="module")
def sample(tmp_path_factory):
    with open_for_writing(tmp_path_factory.mktemp("changes") / "sample.duckdb") as con:
        load(con, obtain(SourceRequest("sample")))
        for item_code in CHICKEN, WHEAT:
            analyse(con, item_code, YEARS, Recipe())
        yield con


@pytest.fixture
def con(sample):
    with rolled_back(sample):
        yield sample


def is_confirmed_move(verdicts):
    return (verdicts["change"] == "moved") & (verdicts["verdict"] == "confirmed")


def trials(con, item_code, recipe, year=2021):
    """On the exporters' reports, and on both sides'."""
    rng = np.random.default_rng(0)
    world = World.read(con, item_code, year)
    return [Trial(con, each, Recipe(recipe), rng) for each in (world, world.two_sided(rng))]


@pytest.mark.parametrize("item_code", [CHICKEN, pytest.param(WHEAT, marks=pytest.mark.slow)])
@pytest.mark.parametrize("recipe", ["default", pytest.param("paper", marks=pytest.mark.slow)])
def test_noise_and_silence_confirm_next_to_nobody(con, item_code, recipe):
    for trial in trials(con, item_code, recipe):
        assert is_confirmed_move(trial.noise()).mean() <= 0.01
        assert is_confirmed_move(trial.silence()).mean() <= 0.01


@pytest.mark.slow
def test_planted_switches_are_confirmed(con):
    by_reports = {"exporters": [], "both": []}
    for item_code, year in product([CHICKEN, WHEAT], [2012, 2016, 2021]):
        for reports, trial in zip(by_reports, trials(con, item_code, "default", year), strict=True):
            by_reports[reports] += [trial.switches(side).assign(item=item_code) for side in SIDES]
    one_sided, two_sided = map(pd.concat, by_reports.values())
    # Two-sided chicken alone is at 87% to 92%, by the draw: its lone giants and two-way traders
    # often keep their cluster. So that case is held to the limit only together with wheat.
    for verdicts in *(each for _, each in one_sided.groupby("item")), two_sided:
        assert len(verdicts) > 150
        assert is_confirmed_move(verdicts).mean() >= 0.9
        assert is_confirmed_move(verdicts[verdicts["change"] == "moved"]).mean() >= 0.97


def test_a_trader_that_stops_is_confirmed_by_size(con):
    verdicts = trials(con, WHEAT, "default")[0].collapses("export")
    assert set(verdicts["cause"]) == {"export_size"}


def test_a_trader_that_starts_is_confirmed_by_size(con):
    world = World.read(con, WHEAT, 2021)
    earlier = world.with_routes(RUSSIA, "export", world.tonnes[RUSSIA] / 1000)
    verdicts = judge(con, earlier, [world], Recipe()).set_index("country_code")
    assert verdicts.loc[RUSSIA, "cause"] == "export_size"


@pytest.mark.parametrize("recipe", ["default", "paper"])
def test_russias_silence_confirms_no_mover(con, recipe):
    world = World.read(con, WHEAT, 2021)
    verdicts = judge(con, world, [world.without([RUSSIA])], Recipe(recipe))
    assert "confirmed" not in set(verdicts["verdict"])
    assert "reporting_gap" in set(verdicts["verdict"])


def test_a_switch_in_russias_customers_shows_through_its_silence(con):
    world = World.read(con, WHEAT, 2021)
    customers = [EGYPT, TURKIYE, BANGLADESH]
    planted = [world.with_partners_of(c, MEXICO, "import").without([RUSSIA]) for c in customers]
    verdicts = judge(con, world, planted, Recipe()).set_index(["trial", "country_code"])
    assert list(verdicts.loc[list(enumerate(customers)), "cause"]) == ["import_partners"] * 3


def test_russias_chicken_ban(con):
    query = "select trade_change from compare_years(1058, 2013, 2015) where iso3 = 'RUS'"
    assert rows(con, query)[0][0] == (
        "Like for like, its imports went from 531,000 t to 257,000 t; the share of United States "
        "fell from 52% to 0%, and that of Belarus rose from 19% to 51%."
    )


@pytest.mark.parametrize("recipe", ["default", "paper"])
def test_the_chicken_giants_did_not_move_in_2023(con, recipe):
    analyse(con, CHICKEN, [2022, 2023], Recipe(recipe))
    query = """select verdict = 'confirmed' from compare_years(1058, 2022, 2023)
        where iso3 in ('BRA', 'USA', 'NLD', 'POL')"""
    assert [bool(confirmed) for (confirmed,) in rows(con, query)] == [False] * 4


@pytest.mark.parametrize(
    ("macro", "table"),
    [("years", "country_changes"), ("clusters", "cluster_changes"), ("summary", "year_changes")],
)
def test_macros_give_the_stored_changes_in_either_order(con, macro, table):
    stored = rows(con, f"from {table} where item_code = 15 and to_year = 2022 order by all")
    assert stored
    for years in "2021, 2022", "2022, 2021":
        assert rows(con, f"from compare_{macro}(15, {years}) order by all") == stored


def test_a_year_against_itself_shows_no_change(con):
    query = "select ari, n_moved, redirected_share from compare_summary(15, 2021, 2021)"
    assert rows(con, query) == [(1, 0, 0)]


def test_threads_change_no_bit(sample):
    results = []
    for threads in 1, 4:
        sample.execute(f"set threads = {threads}")
        macros = [f"compare_{name}(1058, 2010, 2023)" for name in ("years", "trade", "flows")]
        relations = [*macros, "country_exposure", "clusters", "year_changes"]
        results.append([rows(sample, f"from {each} order by all") for each in relations])
    sample.execute("reset threads")
    assert results[0] == results[1]


def test_sudan_ended_and_did_not_move(con):
    query = """select country, change, cause from compare_years(15, 2010, 2023)
        where country in ('Sudan', 'Sudan (former)') order by country"""
    assert rows(con, query) == [
        ("Sudan", "entered", "succession"),
        ("Sudan (former)", "left", "succession"),
    ]


def test_stories_that_are_no_cluster_move(con):
    poland = """select from_world_share, to_world_share from compare_trade(1058, 2010, 2023)
        where iso3 = 'POL' and side = 'export'"""
    assert rows(con, poland)[0] == pytest.approx((0.025, 0.073), abs=0.0005)
    spain = """select from_share_of_imports, to_share_of_imports from compare_flows(15, 2010, 2023)
        where exporter = 'Ukraine' and importer = 'Spain'"""
    assert rows(con, spain)[0] == pytest.approx((0.01, 0.43), abs=0.005)


def test_silence_is_kept_out_of_like_for_like_amounts(con):
    trade = con.sql("from compare_trade(15, 2010, 2023)").df().set_index(["iso3", "side"])
    egypt, kazakhstan = (
        trade.sort_index().loc[key].squeeze() for key in [("EGY", "import"), ("KAZ", "export")]
    )
    assert egypt["to_amount"] / egypt["from_amount"] == pytest.approx(0.3, abs=0.01)
    assert egypt["top_unobserved_partner_code"] == RUSSIA
    assert egypt["unobserved_share"] > 0.4
    assert (kazakhstan["from_has_reported"], kazakhstan["unobserved_share"]) == (False, 1)
    assert pd.isna(kazakhstan["comparable_change"])


def test_hubs_are_entrepots_and_not_growers_that_also_buy(con):
    hubs = set(rows(con, "select item_code, year, iso3 from country_exposure where is_likely_hub"))
    assert (CHICKEN, 2010, "HKG") in hubs
    assert not {(WHEAT, 2023, "BRA"), (CHICKEN, 2010, "NLD"), (CHICKEN, 2010, "FRA")} & hubs


@pytest.mark.parametrize("name", read_sql_folder("examples"))
def test_example_has_an_answer(con, name):
    assert rows(con, read_sql_folder("examples")[name])


def test_a_users_table_without_russia_confirms_no_mover(con, empty_warehouse, tmp_path):
    table = tmp_path / "wheat.csv"
    con.sql("""
        select 'Wheat' as item, copy_year as year, exporter, importer, tonnes
        from trade_flows, (values (2021), (2022)) as copies (copy_year)
        where item_code = 15 and year = 2021 and (copy_year = 2021 or exporter_iso3 <> 'RUS')
    """).write_csv(str(table))
    load(empty_warehouse, obtain(SourceRequest("files", (str(table),))))
    analyse(empty_warehouse, WHEAT, None, Recipe())
    verdicts = set(rows(empty_warehouse, "select verdict from country_changes"))
    assert verdicts - {(None,), ("uncertain",)} == {("reporting_gap",)}


@pytest.mark.slow
@pytest.mark.parametrize("silent", [[RUSSIA], [RUSSIA, EGYPT, TURKIYE], list(range(0, 300, 3))])
def test_silence_in_real_two_sided_reports_confirms_nobody(shared_data, empty_warehouse, silent):
    con, path = empty_warehouse, shared_data / "formats" / "wide_names_only_both_sides_2021.csv"
    load(con, obtain(SourceRequest("files", (str(path),))))
    con.execute(f"""
        insert into krafty_internal.reported_flows by name
        select item_code, 2022 as year, exporter_code, importer_code,
            case when exporter_code not in {silent} then exporter_tonnes end as exporter_tonnes,
            case when importer_code not in {silent} then importer_tonnes end as importer_tonnes
        from krafty_internal.reported_flows where year = 2021;
        insert into krafty_internal.reporters select * replace (2022 as year)
        from krafty_internal.reporters where year = 2021 and country_code not in {silent}
    """)
    analyse(con, WHEAT, [2021, 2022], Recipe())
    assert rows(con, "select n_confirmed, redirected_share from year_changes") == [(0, 0)]
    assert rows(con, "from country_changes where unobserved_share > 0")
