"""What a new release may do to an analysed item, and what it may not."""

import pytest

from krafty_lib.errors import KraftyError
from krafty_lib.warehouse.connection import open_for_reading
from tests.trade_tables import query, trade_rows, write_table

YEARS = range(2019, 2023)
ANSWERS = [
    "from compare_years({code}, 2019, 2021) order by all",
    "from compare_flows({code}, 2019, 2021) order by all",
    *(
        f"from {table} where item_code = {{code}} order by all"
        for table in ("cluster_assignments", "clusters", "cluster_flows", "export_view")
    ),
    "from country_changes where item_code = {code} order by all",
]


def answers(db, krafty, item):
    with open_for_reading(db) as con:
        ((code,),) = con.sql(f"select item_code from analyses where item = '{item}'").fetchall()
        rows = [con.execute(sql.format(code=code)).fetchall() for sql in ANSWERS]
    assert all(rows)
    # Who is similar depends on the other items too.
    brief = krafty("country", "Mexico", "--item", item).split("\n\n")
    return rows, [part for part in brief if not part.startswith("Similar")]


def stale_items(db):
    return [item for (item,) in query(db, "select item from analyses where is_stale order by 1")]


@pytest.mark.usefixtures("in_table")
def test_answers_stay_those_of_one_release_until_the_item_is_refreshed(refresh, db, table, krafty):
    old = {item: answers(db, krafty, item) for item in ("nuts", "seeds")}

    # Mexico switches its supplier of nuts, and seeds leave the source.
    write_table(table, trade_rows(["nuts", "twigs"], switched=[2021]))
    krafty("load")
    assert stale_items(db) == ["nuts", "seeds"]
    assert answers(db, krafty, "nuts") == old["nuts"]

    with pytest.raises(KraftyError, match="The source has no flows for seeds"):
        refresh()
    assert stale_items(db) == ["seeds"]
    assert answers(db, krafty, "seeds") == old["seeds"]
    assert answers(db, krafty, "nuts") != old["nuts"]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("keeps", "fall"),
    [
        (lambda row: row[2] == 2022, "lost 2019, 2020 and 2021"),
        (lambda row: row[2] != 2020 or row[0] == "BRA", "fell in 2020 from 18 routes and"),
    ],
    ids=["most years", "most routes of one year"],
)
@pytest.mark.usefixtures("in_table")
def test_an_item_that_lost_much_keeps_its_results_until_that_is_allowed(
    refresh, db, table, keeps, fall
):
    nuts = "from cluster_assignments where item = 'nuts' order by all"
    before = query(db, nuts)
    write_table(table, trade_rows(["seeds"], YEARS) + list(filter(keeps, trade_rows(years=YEARS))))

    with pytest.raises(KraftyError, match=f"nuts: In the new data it {fall}.*--allow-shrink"):
        refresh()
    assert (query(db, nuts), stale_items(db)) == (before, ["nuts"])
    assert query(db, "select max(year) from clusters where item = 'seeds'") == [(2022,)]

    assert f"nuts {fall}" in refresh(allow_shrink=True).summary
    assert stale_items(db) == []


@pytest.mark.slow
@pytest.mark.usefixtures("in_table")
def test_a_small_fall_is_published_and_named(refresh, table):
    rows = trade_rows(["nuts", "seeds"])
    write_table(table, [row for row in rows if (row[0], *row[2::2]) != ("POL", 2020, "seeds")])
    summary = refresh().summary
    assert "seeds fell in 2020 from 18 routes" in summary
    assert "nuts fell" not in summary


@pytest.mark.slow
@pytest.mark.usefixtures("in_table")
def test_a_load_that_was_allowed_to_shrink_allows_it_for_that_release_only(
    refresh, db, table, krafty
):
    write_table(table, trade_rows(["seeds"]) + trade_rows(["nuts"], [2020, 2021]))
    krafty("load", "--allow-shrink")
    assert "nuts lost 2019." in refresh().summary
    write_table(table, trade_rows(["seeds"]) + trade_rows(["nuts"], [2021]))
    with pytest.raises(KraftyError, match="lost 2020"):
        refresh()


@pytest.mark.slow
@pytest.mark.parametrize("first_asked_as", ["nuts", "pine nuts"])
def test_a_scheduled_name_neither_slides_nor_stops_the_others(refresh, db, table, first_asked_as):
    write_table(table, trade_rows(["pine nuts", "seeds"]))
    refresh(source=table, items=[first_asked_as, "seeds"])
    scheduled = {"source": table, "items": ["nuts", "seeds"]}
    latest = "select item, max(year) from clusters group by item order by item"

    # Looked up afresh, "nuts" would now fit two items, and then only the wrong one.
    write_table(table, trade_rows(["pine nuts", "kola nuts", "seeds"], YEARS))
    refresh(**scheduled)
    assert query(db, latest) == [("pine nuts", 2022), ("seeds", 2022)]

    write_table(table, trade_rows(["kola nuts", "seeds"], range(2019, 2024)))
    with pytest.raises(KraftyError, match="no flows for pine nuts"):
        refresh(**scheduled)
    assert query(db, latest) == [("pine nuts", 2022), ("seeds", 2023)]


@pytest.mark.slow
def test_an_item_keeps_its_years_until_it_is_given_all(refresh, db, table):
    years = "select list(distinct year order by year) from clusters"
    refresh(source=table, items="nuts", years="2019,2021")
    write_table(table, trade_rows(["nuts", "seeds"], YEARS))
    assert "--years leaves 2022 out of 1 item" in refresh().summary
    assert query(db, years) == [([2019, 2021],)]
    assert refresh(years="all").n_fitted == 2
    assert query(db, years) == [(list(YEARS),)]


@pytest.mark.slow
def test_groups_and_merged_items_outlive_the_sample_and_follow_releases(refresh, db, table):
    summary = refresh(sample=True, items="cereals", years=2021).summary
    assert "Cereals adds up 1 item of the source: Wheat" in summary
    refresh(items="wheat", merge="EU", years=2021)
    refresh(source=write_table(table, trade_rows(["Wheat", "Barley"])), years="all")
    write_table(table, trade_rows(["Wheat", "Barley"], YEARS))
    refresh()
    latest = "select item, max(year) from clusters group by item order by item"
    assert query(db, latest) == [("Cereals", 2022), ("Wheat (EU as one)", 2022)]
