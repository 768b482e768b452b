"""Rows on standard output."""

import shutil
import sys
import tempfile
from pathlib import Path

from duckdb import DuckDBPyRelation

from krafty_lib.warehouse.row_files import write_rows

# More than the countries of one year; the table says so when it leaves rows out.
MOST_ROWS_IN_A_TABLE = 1000
_UNLIMITED_WIDTH = 10_000


def print_rows(rows: DuckDBPyRelation, style: str = "table") -> None:
    if style == "table":
        width = shutil.get_terminal_size().columns if sys.stdout.isatty() else _UNLIMITED_WIDTH
        rows.show(max_rows=MOST_ROWS_IN_A_TABLE, max_width=width, max_col_width=width)
        return
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "rows")
        write_rows(rows, path, style)
        with path.open("rb") as written:
            shutil.copyfileobj(written, sys.stdout.buffer)
