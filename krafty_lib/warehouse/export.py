"""Copies the public tables into a folder."""

from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from duckdb import DuckDBPyConnection

from krafty_lib.errors import KraftyError
from krafty_lib.progress import progress
from krafty_lib.warehouse.analyses import stored_analyses
from krafty_lib.warehouse.lookup import find_item, traded_items
from krafty_lib.warehouse.row_files import write_rows
from krafty_lib.warehouse.schema import public_tables
from krafty_lib.words import counted


def export_tables(
    con: DuckDBPyConnection,
    folder: Path,
    style: str,
    *,
    tables: Sequence[str] = (),
    items: Sequence[str] = (),
) -> list[Path]:
    """By default every table, for the analysed items; or for all items if none is analysed."""
    known = public_tables()
    chosen = [table.lower() for table in tables] or known
    if unknown := [table for table in chosen if table not in known]:
        raise KraftyError(f"There is no table {unknown[0]}. Choose from: {', '.join(known)}.")
    traded = traded_items(con)
    codes = [find_item(con, text, among=traded) for text in items] or list(stored_analyses(con))

    folder.mkdir(parents=True, exist_ok=True)
    written = []
    title = f"Exporting {counted(len(codes or traded), 'item')} of {len(traded):,}"
    with progress(title, len(chosen)) as advance, TemporaryDirectory(dir=folder) as scratch:
        for table in chosen:
            rows = con.table(table)
            if codes and "item_code" in rows.columns:
                rows = rows.filter(f"item_code in ({', '.join(map(str, codes))})")
            whole = Path(scratch, f"{table}.{style}")
            write_rows(rows.order("all"), whole, style)
            written.append(whole.replace(folder / whole.name))
            advance(1)
    return written
