"""All that a warehouse says of one item."""

from krafty_lib.warehouse.database.definitions import public_tables
from krafty_lib.warehouse.opening import open_for_reading

OF_THE_SOURCE = {"trade_flows", "coverage", "suspect_flows", "item_groups", "domestic_supply"}


def answers(db, item):
    """The item's rows in every public relation but `analyses`, and in the comparisons."""
    with open_for_reading(db) as con:
        ((code,),) = con.execute("select item_code from analyses where item = ?", [item]).fetchall()
        queries = {
            table: f"from {table} where item_code = {code}"
            for table in public_tables()
            if table != "analyses" and "item_code" in con.sql(f"from {table}").columns
        }
        for macro in ("compare_years", "compare_flows"):
            queries[macro] = f"from {macro}({code}, 2019, 2021)"
        found = {name: con.sql(f"{sql} order by all").fetchall() for name, sql in queries.items()}
    assert found["cluster_assignments"]
    return found


def results(db, item):
    return {name: rows for name, rows in answers(db, item).items() if name not in OF_THE_SOURCE}


def scaled(rows, factor):
    return [(*row[:3], row[3] * factor, row[4]) for row in rows]
