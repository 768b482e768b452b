"""Writes query results as files for other programs."""

from pathlib import Path

from duckdb import DuckDBPyRelation

from krafty_lib.warehouse.sql_files import literal

_COPY_OPTIONS = {
    "csv": "format csv, header",
    "json": "format json, array",
    "parquet": "format parquet, compression zstd",
}
# A spreadsheet runs a cell that starts with one of these; an apostrophe before it keeps it text.
_FORMULA_START = r"^(\s*[=+@-]|[\t\r])"


def write_rows(rows: DuckDBPyRelation, path: Path, style: str) -> None:
    if style == "csv":
        rows = _defuse_formulas(rows)
    target = literal(str(path))
    rows.query("krafty_rows", f"copy (from krafty_rows) to {target} ({_COPY_OPTIONS[style]})")


def _defuse_formulas(rows: DuckDBPyRelation) -> DuckDBPyRelation:
    columns = []
    for position, (name, kind) in enumerate(zip(rows.columns, rows.types, strict=True), start=1):
        cell = f"#{position}"
        if kind.id in ("varchar", "enum"):
            cell = f"regexp_replace({cell}::varchar, '{_FORMULA_START}', '''\\1')"
        quoted = name.replace('"', '""')
        columns.append(f'{cell} as "{quoted}"')
    return rows.project(", ".join(columns))
