"""The stored changes between an item's years. The `compare_` macros share their SQL."""

from duckdb import DuckDBPyConnection

from krafty_lib.warehouse.database.sql_files import read_sql

_TABLES = (
    "successive_country_changes",
    "successive_cluster_changes",
    "successive_year_changes",
    "shocks",
    "yearly_structure",
)


def rebuild_changes(con: DuckDBPyConnection, *item_codes: int) -> None:
    """Call once the items' routes and fits are stored. Several items at once cost least."""
    items = {"items": item_codes}
    delete_changes(con, *item_codes)
    con.execute(read_sql("changes/list_comparisons"), items)
    for step in (
        "measure_changes",
        "shocks/store_shocks",
        "moves/store_moves",
        "clusters/store_links",
    ):
        con.execute(read_sql(f"changes/{step}"))
    con.execute(read_sql("changes/trade/store_structure"), items)
    con.execute("drop table successive_changes; drop table successive")


def delete_changes(con: DuckDBPyConnection, *item_codes: int) -> None:
    for table in _TABLES:
        query = f"delete from krafty_internal.{table} where item_code in (select unnest(?::int[]))"
        con.execute(query, [item_codes])
