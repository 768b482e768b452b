"""Which items are analysed, and with what settings."""

from dataclasses import dataclass, field
from typing import Literal

from duckdb import DuckDBPyConnection

from krafty_lib.trade.matrix import Recipe

Measure = Literal["quantity", "value"]
ReportedBy = Literal["both", "exporter", "importer"]


@dataclass(frozen=True)
class Analysis:
    """`measure` None is tonnes where the item has them; `years` None follows the source."""

    item_code: int
    item: str
    measure: Measure | None = None
    reported_by: ReportedBy = "both"
    recipe: Recipe = field(default_factory=Recipe)
    years: tuple[int, ...] | None = None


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


def unit_of(con: DuckDBPyConnection, item_code: int) -> str:
    query = "select unit from krafty_internal.item_measures where item_code = ?"
    return str(con.execute(query, [item_code]).fetchall()[0][0])


def save_settings(con: DuckDBPyConnection, analysis: Analysis, run_id: int) -> None:
    """From here on, the export and import views of the item follow these settings."""
    recipe = analysis.recipe
    con.execute(
        """
        merge into krafty_internal.item_settings as stored
        using (values (?, ?, ?, ?, ?, ?, ?::integer[], ?))
            as wanted (item_code, measure, reported_by, recipe, k, seed, years, run_id)
        using (item_code)
        when matched then update set
            measure = wanted.measure, reported_by = wanted.reported_by, recipe = wanted.recipe,
            k = wanted.k, seed = wanted.seed, years = wanted.years
        when not matched then insert by name
        """,
        [
            *(analysis.item_code, analysis.measure, analysis.reported_by),
            *(recipe.name, recipe.k, recipe.seed, analysis.years, run_id),
        ],
    )


def mark_current(con: DuckDBPyConnection, item_code: int, run_id: int, inputs_digest: str) -> None:
    con.execute(
        """
        update krafty_internal.item_settings
        set run_id = ?, inputs_digest = ?, failure = null,
            source_checksum = (select checksum from krafty_internal.current_source)
        where item_code = ?
        """,
        [run_id, inputs_digest, item_code],
    )


def mark_failed(con: DuckDBPyConnection, item_code: int, reason: str) -> None:
    query = "update krafty_internal.item_settings set failure = ? where item_code = ?"
    con.execute(query, [reason, item_code])


def delete_settings(con: DuckDBPyConnection, item_code: int) -> None:
    con.execute("delete from krafty_internal.item_settings where item_code = ?", [item_code])
