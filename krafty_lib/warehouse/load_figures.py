"""Reads a source's figures into a scratch file, and has DuckDB pair them into flows."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pyarrow as pa
from duckdb import DuckDBPyConnection
from pyarrow.parquet import ParquetWriter

from krafty_lib.ingest.account import clash_error, refuse_empty
from krafty_lib.ingest.country_labels import NO_PARTNER
from krafty_lib.ingest.figures import FIGURES
from krafty_lib.ingest.inventory import Inventory
from krafty_lib.ingest.reader import read_figures
from krafty_lib.progress import progress
from krafty_lib.warehouse.connection import file_of
from krafty_lib.warehouse.sql_files import literal, read_sql

# So many can be paired within DuckDB's memory, which is twice as quick as spilling them.
FIGURES_AT_ONCE = 8_000_000


@dataclass(frozen=True)
class Staged:
    path: Path
    n_figures: Counter[int]
    """Of each of the inventory's items that has any."""


@contextmanager
def staged(
    con: DuckDBPyConnection, paths: Sequence[Path], name: str, inventory: Inventory
) -> Iterator[Staged]:
    """The file lies beside the warehouse, since the system's temporary folder may be small."""
    with TemporaryDirectory(prefix="load-", dir=file_of(con).parent) as scratch:
        path, n_figures = Path(scratch, "figures.parquet"), Counter[int]()
        with (
            progress(f"Reading {name}", sum(each.stat().st_size for each in paths)) as advance,
            ParquetWriter(
                path, FIGURES, compression="none", use_dictionary=False, write_statistics=False
            ) as writer,
        ):
            for figures in read_figures(paths, inventory, advance):
                writer.write_table(figures)
                n_figures += dict(enumerate(np.bincount(figures["item"]).tolist()))
        inventory.refuse_mostly_odd()
        refuse_empty(name, inventory)
        yield Staged(path, n_figures)


def pair(
    con: DuckDBPyConnection, figures: Staged, inventory: Inventory, codes: Mapping[int, int]
) -> Iterator[None]:
    """Yields whenever the view `new_flows` has the next items, in the order of their codes."""
    con.execute("set variable flags = ?::varchar[]", [inventory.flags.values])
    pairing = read_sql("load/pair_figures")
    for items in _batches(sorted(codes, key=codes.__getitem__), figures.n_figures):
        rows = [(at, codes[at], at in inventory.mixed_items) for at in items]
        with registered(con, items=table_of(["item", "item_code", "is_mixed"], rows)):
            con.execute(f"""
                create or replace temp view staged as
                from read_parquet({literal(str(figures.path))}, hive_partitioning = false)
                semi join items using (item);
                create or replace temp view figures as from staged;
                create or replace temp table paired as {pairing}
            """)
            if con.sql("from paired where has_figure_twice limit 1").fetchall():
                _settle(con, inventory, pairing)
            con.execute(read_sql("load/name_flows"))
            yield
    con.execute("drop view new_flows; drop view figures; drop view staged; drop table paired")
    inventory.refuse_mostly_odd()


def table_of(names: Sequence[str], rows: Sequence[Sequence[Any]]) -> pa.Table:
    return pa.table({name: [row[at] for row in rows] for at, name in enumerate(names)})


@contextmanager
def registered(con: DuckDBPyConnection, **tables: pa.Table) -> Iterator[None]:
    for name, table in tables.items():
        con.register(name, table)
    try:
        yield
    finally:
        for name in tables:
            con.unregister(name)


def _batches(items: list[int], n_figures: Counter[int]) -> list[list[int]]:
    numbers = np.cumsum([n_figures[item] for item in items]) // FIGURES_AT_ONCE
    return [np.array(items)[numbers == each].tolist() for each in np.unique(numbers)]


def _settle(con: DuckDBPyConnection, inventory: Inventory, pairing: str) -> None:
    """Pairs again the routes that have a figure twice, with repeats dropped and parts added up."""
    with registered(con, **_descriptions(inventory)):
        con.execute(read_sql("load/judge_rows"))
        clashes = con.sql("from judged_rows where fate = 'clash' order by row, figure")
        if first := clashes.limit(1).to_arrow_table().to_pylist():
            items = [item for (item,) in clashes.select("item").fetchall()]
            inventory.add_oddity(clash_error(inventory, first[0]), items)
        con.execute(f"delete from paired where has_figure_twice; insert into paired {pairing}")
    # A row can give several figures: a weight and a value, or one for each of a table's years.
    query = "select fate, count(distinct (row, year)) from judged_rows group by fate"
    n_rows = dict(con.sql(query).fetchall())
    inventory.n_repeated_rows += n_rows.get("repeat", 0)
    inventory.n_rows_within_totals += n_rows.get("within_total", 0)
    con.execute("drop table judged_rows")


def _descriptions(inventory: Inventory) -> dict[str, pa.Table]:
    """What judge_rows.sql needs to know about the things that a figure refers to."""
    parts = inventory.parts.values
    splits = sorted({part.split_by for part in parts}, key=lambda split: (len(split), split))
    layouts = [(each.row_offset, each.table.columns.layout) for each in inventory.tables]
    return {
        "parts": table_of(
            ["part", "quarter", "month", "split", "is_shipment"],
            [
                (at, part.quarter, part.month, splits.index(part.split_by), part.is_shipment)
                for at, part in enumerate(parts)
            ],
        ),
        "places": table_of(
            ["place", "is_nameless"],
            [(at, place == NO_PARTNER) for at, place in enumerate(inventory.places.values)],
        ),
        "units": table_of(
            ["unit", "size"],
            [(at, unit.times / unit.per) for at, unit in enumerate(inventory.units.values)],
        ),
        "flags": table_of(["flag", "text"], list(enumerate(inventory.flags.values))),
        "tables": table_of(
            ["row_offset", "is_fao", "is_own"],
            [(offset, layout.is_fao, layout.is_own) for offset, layout in layouts],
        ),
    }
