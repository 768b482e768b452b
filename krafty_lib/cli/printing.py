"""Rows on standard output."""

import shutil
import sys
from pathlib import Path

from duckdb import DuckDBPyRelation

# More than the countries of one year; the table says so when it leaves rows out.
MOST_ROWS_IN_A_TABLE = 1000
_UNLIMITED_WIDTH = 10_000
# With less room than this for each column, a terminal shows some of them instead of wrapping all.
_NARROWEST_COLUMN = 12


def print_rows(rows: DuckDBPyRelation, style: str = "table") -> None:
    width = shutil.get_terminal_size().columns
    if style != "table":
        _print_file(rows, style)
    elif not sys.stdout.isatty():
        whole = _UNLIMITED_WIDTH
        rows.show(max_rows=MOST_ROWS_IN_A_TABLE, max_width=whole, max_col_width=whole)
    elif len(rows.columns) * _NARROWEST_COLUMN > width:
        rows.show(max_rows=MOST_ROWS_IN_A_TABLE, max_width=width)
    else:
        _print_wrapped(rows)


def _print_file(rows: DuckDBPyRelation, style: str) -> None:
    from tempfile import TemporaryDirectory

    from krafty_lib.warehouse.queries.row_files import write_rows

    with TemporaryDirectory() as folder:
        path = Path(folder, "rows")
        write_rows(rows, path, style)
        with path.open("rb") as written:
            shutil.copyfileobj(written, sys.stdout.buffer)


def _print_wrapped(rows: DuckDBPyRelation) -> None:
    """DuckDB's own table would cut a long text short, or leave its column out."""
    from rich import box
    from rich.console import Console
    from rich.table import Table

    table = Table(box=box.SQUARE)
    for name, kind in zip(rows.columns, rows.types, strict=True):
        table.add_column(name, justify="left" if kind.id == "varchar" else "right", overflow="fold")
    texts = rows.limit(MOST_ROWS_IN_A_TABLE + 1).project("columns(*)::varchar").fetchall()
    for row in texts[:MOST_ROWS_IN_A_TABLE]:
        table.add_row(*("NULL" if cell is None else cell for cell in row))
    if len(texts) > MOST_ROWS_IN_A_TABLE:
        table.caption = f"The first {MOST_ROWS_IN_A_TABLE:,} rows; --format csv gives all."
    Console(markup=False, emoji=False, highlight=False).print(table)
