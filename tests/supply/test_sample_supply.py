"""Supply on the bundled sample, which has real silences, hubs and harvests."""

import csv
import json
from pathlib import Path

import duckdb
import pytest

from tests.examples import blocks
from tests.trade_tables import query

WALKTHROUGH = Path(__file__).parents[2] / "docs/supply.md"
BLACK_SEA = ("whatif", "--lose", "Russia", "--lose", "Ukraine", "--item", "wheat")


def test_production_is_zero_only_where_none_is_grown(sample):
    def production(item, year, iso3):
        where = f"item_code = {item} and year = {year} and iso3 = '{iso3}'"
        return sample.sql(f"select production from domestic_supply where {where}").fetchall()[0][0]

    assert production(15, 2021, "IDN") == 0
    assert production(1058, 2021, "TWN") is None
    assert production(1058, 1990, "BRA") is None


def test_a_silent_supplier_is_still_missed(sample):
    egypt = "from supply_loss('wheat', {}, ['Russia']) where iso3 = 'EGY'"
    before, after = (sample.sql(egypt.format(year)).df().iloc[0] for year in (2021, 2022))
    assert after.direct_loss == after.carried_loss == before.direct_loss > 5e6
    assert (before.silence, before.carried_loss) == (None, 0)
    assert "Russia" in after.silence


@pytest.mark.usefixtures("in_sample")
def test_an_item_keeps_its_silences_when_the_source_moves_on(tmp_path):
    silent = """
        select iso3 from domestic_supply
        where item_code = 15 and year = 2022 and iso3 in ('FRA', 'RUS') and is_silent
    """
    with duckdb.connect(tmp_path / "krafty.duckdb") as con:
        con.execute("update krafty_internal.source_sides set is_silent = not is_silent")
        assert con.sql(silent).fetchall() == [("RUS",)]


def test_a_long_silence_makes_the_loss_unknown_and_not_nothing(sample):
    """Australia's wheat is missing from FAO's figures from 1992 to 1995."""
    losses = sample.sql("from supply_loss('wheat', 1995, ['Australia'])").df()
    assert losses.unobserved_loss.sum() > 9e6
    assert losses[losses.unobserved_loss > 1e5].share_of_supply.isna().all()


def test_the_walkthrough_gives_its_queries_figures(sample):
    shares, origins, _ = blocks(WALKTHROUGH, "sql")
    text = " ".join(WALKTHROUGH.read_text(encoding="utf-8").split())
    lost = sample.sql(shares).df().set_index("country")
    assert f"Egypt loses {lost.share_of_imports['Egypt']:.0%} of its imports" in text
    assert all(f" {share:.0%}" in text for share in lost.share_of_supply)
    russian = sample.sql(origins).df().set_index("origin").tonnes["Russian Federation"]
    assert f"about {round(russian, -3):,.0f} t" in text


def test_hubs_are_measured(sample):
    hubs = (
        "select iso3 from country_exposure where item_code = 1058 and year = 2021 and is_likely_hub"
    )
    found = {iso3 for (iso3,) in sample.sql(hubs).fetchall()}
    assert {"HKG", "OMN"} <= found
    assert "NLD" not in found


def test_a_shock_names_the_harvest_only_where_that_explains_it(sample):
    shocks = sample.sql("from trade_shocks where (item_code, year, side) = (15, 2023, 'export')")
    told = dict(shocks.select("iso3, description").fetchall())
    assert "harvest fell from 22.2 million t to 12.6 million t" in told["ARG"]
    assert "harvest" not in told["IND"]


@pytest.mark.usefixtures("in_sample")
def test_whatif_gives_the_macros_rows_and_sums_them_by_cluster(krafty, tmp_path):
    macro = "select iso3, cluster_name from supply_loss('wheat', 2021, ['RUS', 'UKR'])"
    expected = query(tmp_path / "krafty.duckdb", macro)
    rows = json.loads(krafty(*BLACK_SEA, "--year", 2021, "--format", "json"))
    assert [(row["iso3"], row["cluster_name"]) for row in rows] == expected
    text = " ".join(krafty(*BLACK_SEA, "--year", 2021).split())
    assert "before stocks and prices respond" in text
    assert dict(expected)["EGY"] in text

    (tmp_path / "krafty.toml").write_text('[country_groups]\n"Black Sea" = ["Russia", "Ukraine"]')
    own = krafty("whatif", "--lose", "black sea", "--item", 15, "--year", 2021, "--format", "csv")
    assert [row["iso3"] for row in csv.DictReader(own.splitlines())] == [*dict(expected)]


@pytest.mark.usefixtures("in_sample")
@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("--lose", "Narnia", "--item", "wheat"), "no country 'Narnia'"),
        (("--lose", "Russia"), "--item"),
        (("--lose", "Russia", "--item", "wheat", "--year", 2030), "no trade in 2030"),
        (("--lose", "Somalia", "--item", "wheat"), "the loss is unknown"),
        (("--lose", "Russia", "--item", "wheat", "--year", 1988), "Russia did not exist in 1988"),
        (("--lose", "India", "--item", "rice"), "All rice has no trade in tonnes"),
    ],
)
def test_whatif_names_a_mistake(krafty, arguments, message):
    assert message in krafty("whatif", *arguments, fails=True)
