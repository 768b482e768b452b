"""A group goes through the commands as any item does."""

import pytest

from tests.trade_tables import query, trade_rows, write_table

SETTINGS = """
[item_groups]
Snacks = ["nuts", "seeds"]

[country_groups]
Latin = ["Spain", "Italy"]
"""


@pytest.mark.slow
@pytest.mark.usefixtures("prefect_api")
def test_an_own_group_from_refresh_to_drop(krafty, tmp_path):
    db, settings = tmp_path / "krafty.duckdb", tmp_path / "krafty.toml"
    settings.write_text(SETTINGS)
    rows = trade_rows(items=("nuts", "seeds"))
    source = write_table(tmp_path / "trade.csv", rows)
    quietly = ("--no-reports", "--workers", 1)
    summary = krafty(
        "refresh", "--source", source, "--item", "snacks", "--merge", "latin", *quietly
    )
    assert "Snacks adds up 2 items" in summary

    settings.unlink()
    write_table(source, [(*row[:3], 1.1 * row[3], row[4]) for row in rows])
    krafty("refresh", *quietly)
    imports = "select sum(amount) from import_view where country = 'Latin'"
    expected = 1.1 * sum(row[3] for row in rows if row[1] in ("ESP", "ITA"))
    assert query(db, imports) == [(pytest.approx(expected),)]

    assert "has countries merged" in krafty("whatif", "--lose", "Brazil", fails=True)
    assert "Japan" in krafty("whatif", "--lose", "Brazil", "--item", "nuts")

    krafty("export", "out", "--item", "snacks latin")
    exported = "select distinct item from 'out/cluster_assignments.parquet'"
    assert query(db, exported) == [("Snacks (Latin as one)",)]

    krafty("drop", "snacks latin")
    assert query(db, "from analyses") == query(db, "from item_groups where is_analysed") == []
