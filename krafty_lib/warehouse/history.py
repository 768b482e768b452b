"""Keeps the assignments that a run takes down: FAO revises old years and keeps no old copy."""

from collections.abc import Sequence
from typing import Literal

from duckdb import DuckDBPyConnection

Why = Literal["refitted", "year_removed", "new_settings", "new_method"]


def archive_assignments(
    con: DuckDBPyConnection, item_code: int, years: Sequence[int], run_id: int, why: Why
) -> None:
    """Copy those years' assignments to the history, but for any that this very run made."""
    con.execute(
        """
        insert into krafty_internal.past_assignments by name
        select *, $run_id as replaced_run_id, $why as replaced_because
        from krafty_internal.current_assignments
        where item_code = $item_code and list_contains($years, year) and run_id <> $run_id
        order by year, country_code
        """,
        {"item_code": item_code, "years": list(years), "run_id": run_id, "why": why},
    )


def delete_history(con: DuckDBPyConnection, item_code: int) -> None:
    con.execute("delete from krafty_internal.past_assignments where item_code = ?", [item_code])
