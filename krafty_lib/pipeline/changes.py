"""The changes stage: moves and their verdicts, shocks and structure, from one year to the next."""

from collections.abc import Sequence

from duckdb import DuckDBPyConnection

from krafty_lib.warehouse.results.changes import rebuild_changes


def changes(con: DuckDBPyConnection, item_codes: Sequence[int]) -> None:
    if item_codes:
        rebuild_changes(con, *item_codes)
