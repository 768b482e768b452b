"""The stored changes between an item's years. The `compare_` macros share their SQL."""

from duckdb import DuckDBPyConnection

from krafty_lib.warehouse.sql_files import read_sql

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
    con.execute(read_sql("changes/stored/list_pairs"), items)
    con.execute(read_sql("changes/stored/store_moves"))
    con.execute(read_sql("changes/stored/store_shocks"))
    con.execute(read_sql("changes/stored/store_structure"), items)


def delete_changes(con: DuckDBPyConnection, *item_codes: int) -> None:
    for table in _TABLES:
        query = f"delete from krafty_internal.{table} where item_code in (select unnest(?::int[]))"
        con.execute(query, [item_codes])
