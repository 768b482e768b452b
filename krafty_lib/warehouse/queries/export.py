"""Copies the public tables into a folder, replacing only what an earlier export wrote there."""

import json
import shutil
from collections.abc import Sequence
from contextlib import nullcontext
from pathlib import Path
from tempfile import TemporaryDirectory

from duckdb import DuckDBPyConnection, DuckDBPyRelation

from krafty_lib.errors import KraftyError
from krafty_lib.text.progress import progress
from krafty_lib.text.words import counted, listed
from krafty_lib.warehouse.database.definitions import public_tables
from krafty_lib.warehouse.naming.lookup import find_item, traded_items
from krafty_lib.warehouse.queries.export_names import names_as_enums
from krafty_lib.warehouse.queries.row_files import write_rows, write_workbook
from krafty_lib.warehouse.results.analyses import stored_analyses

WORKBOOK = "krafty.xlsx"
# Lists each exported file with its size and time, so that one edited since counts as the user's.
_RECORD = ".krafty-export.json"
# Views that add up routes in memory, and so are read for a few items at a time.
_SUMMED = ("cluster_flows", "cluster_partners", "country_exposure")
_ITEMS_AT_ONCE = 32


def export_tables(
    con: DuckDBPyConnection,
    folder: Path,
    style: str,
    *,
    tables: Sequence[str] = (),
    items: Sequence[str] = (),
    overwrite: bool = False,
) -> list[Path]:
    """By default every table, for the analysed items; or for all items if none is analysed."""
    known = public_tables()
    chosen = list(dict.fromkeys(table.lower() for table in tables)) or known
    if unknown := [table for table in chosen if table not in known]:
        raise KraftyError(f"There is no table {unknown[0]}. Choose from: {', '.join(known)}.")
    codes = sorted({find_item(con, text) for text in items} or stored_analyses(con))
    names = [WORKBOOK] if style == "xlsx" else [f"{table}.{style}" for table in chosen]
    targets = [folder / name for name in names]
    _refuse_to_replace(con, targets, overwrite)

    folder.mkdir(parents=True, exist_ok=True)
    n_items = len(codes or traded_items(con))
    with (
        names_as_enums(con, codes) if n_items > _ITEMS_AT_ONCE else nullcontext(con) as reader,
        progress(f"Exporting {counted(n_items, 'item')}", len(chosen)) as advance,
        TemporaryDirectory(dir=folder) as scratch,
    ):
        rows = {table: _rows_of(reader, table, codes) for table in chosen}
        if style == "parquet":
            reader.execute("set preserve_insertion_order = false")  # so that every core can write
        else:  # people read the others, and sorting adds a third to the time
            rows = {table: unsorted.order("all") for table, unsorted in rows.items()}
        if style == "xlsx":
            write_workbook(rows, Path(scratch, WORKBOOK), advance)
        else:
            for name, table in zip(names, chosen, strict=True):
                write_rows(rows[table], Path(scratch, name), style, for_excel=True)
                advance(1)
        _move_in(Path(scratch), targets)
    return targets


def _rows_of(con: DuckDBPyConnection, table: str, codes: Sequence[int]) -> DuckDBPyRelation:
    rows = con.table(table)
    if not codes or "item_code" not in rows.columns:
        return rows
    if table not in _SUMMED:
        return rows.filter(_among(codes))
    batches = [codes[n : n + _ITEMS_AT_ONCE] for n in range(0, len(codes), _ITEMS_AT_ONCE)]
    # DuckDB carries a range through a view's joins, but not a list.
    parts = (
        f"from {table} where item_code between {batch[0]} and {batch[-1]} and {_among(batch)}"
        for batch in batches
    )
    return con.sql(" union all ".join(parts))


def _among(codes: Sequence[int]) -> str:
    return f"item_code in ({', '.join(map(str, codes))})"


def _refuse_to_replace(con: DuckDBPyConnection, targets: Sequence[Path], overwrite: bool) -> None:
    taken = [path for path in targets if path.exists()]
    locations = con.sql("select unnest(locations) from krafty_internal.current_source").fetchall()
    sources = {Path(location).resolve() for (location,) in locations}
    if clashes := [str(path) for path in taken if path.resolve() in sources]:
        raise KraftyError(f"{listed(clashes)} is the warehouse's source. Choose another folder.")
    exported = _exported(targets[0].parent)
    theirs = [str(path) for path in taken if exported.get(path.name) != _stamp(path)]
    if theirs and not overwrite:
        raise KraftyError(
            f"This would replace {listed(theirs, most=3)}, which may be your own work. Nothing "
            "was written. Choose another folder, or add --overwrite."
        )


def _move_in(scratch: Path, targets: Sequence[Path]) -> None:
    folder = targets[0].parent
    exported = _exported(folder)
    for target in targets:
        if target.exists():
            shutil.copymode(target, scratch / target.name)
        exported[target.name] = _stamp((scratch / target.name).replace(target))
    (scratch / _RECORD).write_text(json.dumps(exported, indent=1))
    (scratch / _RECORD).replace(folder / _RECORD)


def _exported(folder: Path) -> dict[str, str]:
    record = folder / _RECORD
    return json.loads(record.read_bytes()) if record.exists() else {}


def _stamp(path: Path) -> str:
    stat = path.stat()
    return f"{stat.st_size} bytes at {stat.st_mtime_ns}"
