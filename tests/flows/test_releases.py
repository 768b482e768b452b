"""What an analysed item keeps from one release to the next."""

import pytest

from tests.trade_tables import query, trade_rows, write_table

YEARS = range(2019, 2023)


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
    assert "having left the source: pine nuts." in refresh(**scheduled).summary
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
