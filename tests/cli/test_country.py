"""The brief on one country, against the flows that it is made from."""

import csv
import json
import re

import duckdb
import pytest

from tests.trade_tables import query, trade_rows, write_table


@pytest.fixture
def db(refreshed_sample):
    return refreshed_sample / "krafty.duckdb"


def test_egypt_leads_with_its_dependence_and_says_what_russias_silence_hides(krafty, db):
    brief = " ".join(krafty("country", "Egypt", "--db", db).split())
    ((dependence,),) = query(
        db,
        """select krafty_internal.percent(import_dependence) from domestic_supply
        where item_code = 15 and year = 2022 and iso3 = 'EGY'""",
    )
    assert brief.startswith(
        f"Egypt, 2022 What it depends on Wheat: Net imports are {dependence} of its supply. "
        "Its main supplier is Russia"
    )
    assert "Imports Wheat: at least 4.33 million t" in brief
    assert "5.61 t" not in brief
    assert "chiefly those from Russia" in brief


def test_a_silent_exporter_has_no_amount_rather_than_none_traded(krafty, db):
    brief = json.loads(krafty("country", "Russia", "--format", "json", "--db", db))
    wheat = brief["exports"][0]
    assert (wheat["item"], wheat["amount"], wheat["trend"]) == ("Wheat", None, None)
    assert wheat["last_reported_year"] == 2021
    assert "Wheat: not reported" in krafty("country", "Russia", "--db", db)


def test_the_csv_agrees_with_the_flows(krafty, db):
    printed = krafty("country", "pol", "--year", 2015, "--format", "csv", "--db", db)
    sold = next(row for row in csv.DictReader(printed.splitlines()) if row["side"] == "export")
    flows = "from trade_flows where item_code = 15 and exporter_iso3 = 'POL' and year = "
    ((total, squares),) = query(db, f"select sum(tonnes), sum(tonnes ^ 2) {flows} 2015")
    ((earlier,),) = query(db, f"select sum(tonnes) {flows} 2010")
    assert (sold["item"], sold["rank"], sold["trend_since"]) == ("Wheat", "1", "2010")
    assert float(sold["amount"]) == pytest.approx(total)
    assert float(sold["concentration"]) == pytest.approx(squares / total**2)
    assert float(sold["trend"]) == pytest.approx(total / earlier - 1)


def test_any_name_gives_the_same_brief(krafty, db):
    briefs = {krafty("country", name, "--item", 1058, "--db", db) for name in ("Poland", "173")}
    assert len(briefs) == 1
    assert "Peers in 2022" in briefs.pop()
    names = ("'Türkiye'", "'turkey'", "'TUR'", "223")
    assert len({tuple(query(db, f"from country_brief({name})")) for name in names}) == 1


def test_sql_names_a_country_or_year_that_it_lacks(db):
    with pytest.raises(duckdb.Error, match="No country is called Atlantis"):
        query(db, "from country_brief('Atlantis')")
    with pytest.raises(duckdb.Error, match="from 1986 to 2023"):
        query(db, "from similar_countries('Egypt', in_year := 2031)")


@pytest.mark.parametrize(
    ("arguments", "message"), [(["EU"], "--merge"), (["USSR"], "no trade in 2022")]
)
def test_an_empty_brief_is_an_error(krafty, db, arguments, message):
    assert message in krafty("country", *arguments, "--db", db, fails=True)


@pytest.mark.usefixtures("prefect_api", "in_bare_schema")
def test_items_come_by_size_and_a_twin_is_most_similar(krafty, tmp_path):
    rows = trade_rows([f"item {number}" for number in range(6)], years=[2021])
    for twin, scale in (("FJI", 1), ("WSM", 3)):
        rows += [("BRA", twin, 2021, scale * size, f"item {size % 6}") for size in (8, 70, 300)]
    write_table(tmp_path / "trade.csv", rows)
    krafty("refresh", "--source", "trade.csv", "--all-items", "--no-reports")
    brief = krafty("country", "Fiji")
    assert re.findall(r"(item \d): (\d+) t", brief) == [
        ("item 0", "300"),
        ("item 4", "70"),
        ("item 2", "8"),
    ]
    assert "most like that of Samoa (1.00)" in brief
