"""Stores the changes between an item's successive years, from the SQL behind `compare_years`."""

from itertools import pairwise

from duckdb import DuckDBPyConnection

from krafty_lib.warehouse.fits import fitted_digests

# Each table of successive years' changes, and the macro that fills it.
CHANGE_TABLES = {
    "successive_country_changes": "judge_countries",
    "successive_cluster_changes": "cluster_events",
}


def delete_changes(con: DuckDBPyConnection, item_code: int) -> None:
    for table in CHANGE_TABLES:
        con.execute(f"delete from krafty_internal.{table} where item_code = ?", [item_code])


def rebuild_changes(con: DuckDBPyConnection, item_code: int) -> None:
    """Call after the item's fits, its flows or the list of who reported have changed."""
    year_pairs = [list(pair) for pair in pairwise(fitted_digests(con, item_code))]
    delete_changes(con, item_code)
    for table, macro in CHANGE_TABLES.items():
        if year_pairs:
            con.execute(
                f"insert into krafty_internal.{table} by name "
                f"from krafty_internal.{macro}(?, ?) order by all",
                [item_code, year_pairs],
            )
