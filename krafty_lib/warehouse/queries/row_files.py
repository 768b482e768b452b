"""Writes query results as files for other programs."""

from collections.abc import Callable, Mapping
from pathlib import Path

from duckdb import DuckDBPyRelation

from krafty_lib.errors import KraftyError
from krafty_lib.text.words import listed
from krafty_lib.warehouse.database.sql_files import literal

MOST_ROWS_IN_A_SHEET = 1_048_575

_COPY_OPTIONS = {
    "csv": "format csv, header",
    "json": "format json, array",
    "parquet": "format parquet, compression zstd, compression_level -1, write_bloom_filter false",
}
# A spreadsheet runs a cell that starts with one of these; an apostrophe before it keeps it text.
_FORMULA_START = r"^(\s*[=+@-]|[\t\r])"
_TEXT_TYPES = ("varchar", "enum")


def write_rows(rows: DuckDBPyRelation, path: Path, style: str, *, for_excel: bool = False) -> None:
    """Excel reads a CSV file as UTF-8 only after a byte-order mark, which `for_excel` adds."""
    if style == "csv":
        rows = _as_csv_cells(rows, "\N{BYTE ORDER MARK}" if for_excel else "")
    target = literal(str(path))
    rows.query("krafty_rows", f"copy (from krafty_rows) to {target} ({_COPY_OPTIONS[style]})")


def write_workbook(
    sheets: Mapping[str, DuckDBPyRelation], path: Path, advance: Callable[[float], None]
) -> None:
    from xlsxwriter import Workbook

    n_rows = {name: len(rows) for name, rows in sheets.items()}
    if too_long := [name for name in sheets if n_rows[name] > MOST_ROWS_IN_A_SHEET]:
        raise KraftyError(
            f"A sheet holds {MOST_ROWS_IN_A_SHEET:,} rows, too few for {listed(too_long)}. "
            "Choose less with --item or --table, or another --format."
        )
    settings = {
        "constant_memory": True,
        "strings_to_formulas": False,
        "strings_to_urls": False,
        "default_date_format": "yyyy-mm-dd",
        "use_zip64": True,
        "tmpdir": str(path.parent),
    }
    with Workbook(path, settings) as book:
        bold = book.add_format({"bold": True})
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            sheet.freeze_panes(1, 0)
            sheet.set_column(0, len(rows.columns) - 1, 16)
            sheet.write_row(0, 0, rows.columns, bold)
            for number, row in enumerate(_as_sheet_cells(rows).iter_rows(), start=1):
                sheet.write_row(number, 0, row)
            sheet.autofilter(0, 0, n_rows[name], len(rows.columns) - 1)
            advance(1)


def _as_csv_cells(rows: DuckDBPyRelation, mark: str) -> DuckDBPyRelation:
    columns = []
    for position, (name, kind) in enumerate(zip(rows.columns, rows.types, strict=True), start=1):
        cell = f"#{position}"
        if kind.id in _TEXT_TYPES:
            # The test of the first character spares most cells the far slower pattern.
            cell = (
                f"case when {cell}::varchar >= 'A' then {cell}::varchar "
                f"else regexp_replace({cell}::varchar, '{_FORMULA_START}', '''\\1') end"
            )
        header = (mark if position == 1 else "") + name.replace('"', '""')
        columns.append(f'{cell} as "{header}"')
    return rows.project(", ".join(columns))


def _as_sheet_cells(rows: DuckDBPyRelation) -> DuckDBPyRelation:
    kinds = enumerate(rows.types, start=1)
    cells = [f"#{n}::varchar" if kind.id in ("list", "struct") else f"#{n}" for n, kind in kinds]
    return rows.project(", ".join(cells))
