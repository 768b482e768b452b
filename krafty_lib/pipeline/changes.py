"""The `changes` stage: what changed from each analysed year to the next."""

from collections.abc import Sequence

from duckdb import DuckDBPyConnection

from krafty_lib.warehouse.changes import rebuild_changes


def changes(con: DuckDBPyConnection, item_codes: Sequence[int]) -> None:
    """Call once the items' routes and fits are stored."""
    for item_code in item_codes:
        rebuild_changes(con, item_code)
