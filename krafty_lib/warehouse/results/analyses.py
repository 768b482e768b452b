"""Which items are analysed, and with what settings."""

from dataclasses import dataclass, field
from typing import Literal

from duckdb import DuckDBPyConnection

from krafty_lib.trade.matrix import Recipe

Measure = Literal["quantity", "value", "tonnes", "heads"]
ReportedBy = Literal["both", "exporter", "importer"]


@dataclass(frozen=True)
class Analysis:
    """`measure` None is whichever covers its trade; `years` None follows the source."""

    item_code: int
    item: str
    measure: Measure | None = None
    reported_by: ReportedBy = "both"
    recipe: Recipe = field(default_factory=Recipe)
    years: tuple[int, ...] | None = None


@dataclass(frozen=True)
class Basis:
    """The flows that an item's published results were made from."""

    unit: str
    reported_by: ReportedBy


def stored_analyses(con: DuckDBPyConnection) -> dict[int, Analysis]:
    rows = con.execute("""
        select item_code, item, measure, reported_by, years, recipe, k, seed
        from krafty_internal.item_settings join krafty_internal.catalogue using (item_code)
        order by item_code
    """).fetchall()
    return {
        code: Analysis(code, item, measure, side, Recipe(*recipe), tuple(years) if years else None)
        for code, item, measure, side, years, *recipe in rows
    }


def current_inputs(con: DuckDBPyConnection) -> dict[int, str]:
    """For each item that didn't fail, a digest of all that its results were made from."""
    query = (
        "select item_code, inputs_digest from krafty_internal.item_settings where failure is null"
    )
    return dict(con.execute(query).fetchall())


def published_basis(con: DuckDBPyConnection, item_code: int) -> Basis | None:
    """None for an item without results."""
    query = "select unit, reported_by from krafty_internal.settled_items where item_code = ?"
    rows = con.execute(query, [item_code]).fetchall()
    return Basis(*rows[0]) if rows else None


def published_members(con: DuckDBPyConnection) -> dict[int, list[int]]:
    """For each item with results, the items of the source that they were made from."""
    query = "select item_code, list(member_code) from krafty_internal.item_members group by 1"
    return dict(con.execute(query).fetchall())


def save_current(
    con: DuckDBPyConnection, analysis: Analysis, run_id: int, inputs_digest: str
) -> None:
    """Record that the item's results answer these settings and the source now held."""
    query = "delete from krafty_internal.item_settings where item_code = ?"
    con.execute(query, [analysis.item_code])
    _insert(con, analysis, run_id, inputs_digest, failure=None)


def save_failure(con: DuckDBPyConnection, analysis: Analysis, run_id: int, reason: str) -> None:
    """An item that has results keeps the settings that they were made with."""
    query = "update krafty_internal.item_settings set failure = ? where item_code = ?"
    if con.execute(query, [reason, analysis.item_code]).fetchall() == [(0,)]:
        _insert(con, analysis, run_id, inputs_digest=None, failure=reason)


def delete_settings(con: DuckDBPyConnection, item_code: int) -> None:
    con.execute("delete from krafty_internal.item_settings where item_code = ?", [item_code])


def next_run_id(con: DuckDBPyConnection) -> int:
    return int(con.execute("select coalesce(max(run_id), 0) + 1 from runs").fetchall()[0][0])


def _insert(
    con: DuckDBPyConnection,
    analysis: Analysis,
    run_id: int,
    inputs_digest: str | None,
    failure: str | None,
) -> None:
    recipe = analysis.recipe
    con.execute(
        """
        insert into krafty_internal.item_settings (
            item_code, measure, reported_by, years, recipe, k, seed,
            run_id, inputs_digest, failure, source_checksum, reading_options
        )
        select ?, ?, ?, ?::integer[], ?, ?, ?, ?, ?, ?, checksum, reading_options
        from krafty_internal.current_source
        """,
        [
            *(analysis.item_code, analysis.measure, analysis.reported_by, analysis.years),
            *(recipe.name, recipe.k, recipe.seed, run_id, inputs_digest, failure),
        ],
    )
