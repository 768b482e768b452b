"""Reads a source's figures into scratch files, and has DuckDB pair them into flows."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pyarrow as pa
from duckdb import DuckDBPyConnection

from krafty_lib.ingest.account import clash_error, refuse_empty
from krafty_lib.ingest.country_labels import NO_PARTNER
from krafty_lib.ingest.figures import FIGURE_NAMES, FIGURES
from krafty_lib.ingest.inventory import Inventory
from krafty_lib.ingest.reader import read_figures
from krafty_lib.ingest.units import FigureKind
from krafty_lib.text.progress import progress
from krafty_lib.warehouse.database.connection import file_of
from krafty_lib.warehouse.database.sql_files import read_sql

# FAO's items are paired a range of codes at a time, which fits in memory and so is twice as quick.
CODES_PER_BATCH = 32
_LAST_BATCH = 64
# Short tables are slow both to write and for DuckDB to read.
ROWS_WRITTEN_AT_ONCE = 2_000_000
# Of those that give one figure more than once, such as months.
ROWS_SETTLED_AT_ONCE = 300_000


class Staged:
    """The figures that wait to be paired, in an Arrow file for each batch of items."""

    def __init__(self, folder: Path, inventory: Inventory) -> None:
        self._folder, self._inventory = folder, inventory
        self._writers: dict[int, pa.ipc.RecordBatchStreamWriter] = {}
        self._unwritten: dict[int, list[pa.Table]] = defaultdict(list)
        self._n_unwritten = 0
        self.items: set[int] = set()
        """The inventory's items that have a figure."""
        self.kinds: dict[int, set[int]] = defaultdict(set)
        """By batch, the values of `figure` that it has."""

    def add(self, figures: pa.Table) -> None:
        """The figures come in the order of their items' codes, so each batch is one slice."""
        codes = self._inventory.fao_codes(np.asarray(figures["item"]))
        sizes = np.bincount(np.minimum(codes // CODES_PER_BATCH, _LAST_BATCH))
        starts = sizes.cumsum() - sizes
        for batch in np.flatnonzero(sizes).tolist():
            self._unwritten[batch].append(figures.slice(starts[batch], sizes[batch]))
        self._n_unwritten += len(figures)
        if self._n_unwritten >= ROWS_WRITTEN_AT_ONCE:
            self._write()

    def close(self) -> None:
        try:
            self._write()
        finally:
            while self._writers:
                self._writers.popitem()[1].close()

    def _write(self) -> None:
        self._n_unwritten = 0
        while self._unwritten:
            batch, slices = self._unwritten.popitem()
            figures = pa.concat_tables(slices).combine_chunks()
            if batch not in self._writers:
                self._writers[batch] = pa.ipc.new_stream(self._folder / str(batch), FIGURES)
            self._writers[batch].write_table(figures)
            self.items.update(figures["item"].unique().to_pylist())
            self.kinds[batch].update(figures["figure"].unique().to_pylist())

    def read(self, batch: int) -> pa.RecordBatchReader:
        return pa.ipc.open_stream(pa.OSFile(str(self._folder / str(batch))))


@contextmanager
def staged(
    con: DuckDBPyConnection, paths: Sequence[Path], name: str, inventory: Inventory
) -> Iterator[Staged]:
    """The files lie beside the warehouse, since the system's temporary folder may be small."""
    with TemporaryDirectory(prefix="load-", dir=file_of(con).parent) as scratch:
        with (
            progress(f"Reading {name}", sum(path.stat().st_size for path in paths)) as advance,
            closing(Staged(Path(scratch), inventory)) as figures,
        ):
            read_figures(paths, inventory, advance, figures.add)
        inventory.refuse_mostly_odd()
        refuse_empty(name, inventory)
        yield figures


def pair(
    con: DuckDBPyConnection, figures: Staged, inventory: Inventory, codes: Mapping[int, int]
) -> Iterator[None]:
    """Yields whenever the view `new_flows` has the next batch of items."""
    con.execute("set variable flags = ?::varchar[]", [inventory.flags.values])
    con.execute("set variable rows_at_once = ?", [ROWS_SETTLED_AT_ONCE])
    rows = [(at, code, at in inventory.mixed_items) for at, code in codes.items()]
    with registered(con, items=table_of(["item", "item_code", "is_mixed"], rows)):
        for batch, kinds in sorted(figures.kinds.items()):
            with registered(con, figures=figures.read(batch)):
                con.execute(f"create or replace temp table paired as {_pairing(kinds)}")
            while con.sql("from paired where has_figure_twice limit 1").fetchall():
                with registered(con, staged=figures.read(batch), **_descriptions(inventory)):
                    _settle(con, inventory, _pairing(kinds))
            con.execute(read_sql("load/name_flows"))
            yield
    con.execute("drop view if exists new_flows; drop table if exists paired")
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


def _pairing(kinds: set[int]) -> str:
    amounts = (
        f"max(case when figure = {at} then amount end) as {name}"
        if at in kinds
        else f"null::double as {name}"
        for at, name in enumerate(FIGURE_NAMES)
    )
    n_amounts = " + ".join(f"({FIGURE_NAMES[at]} is not null)::integer" for at in kinds)
    return read_sql("load/pair_figures").format(amounts=", ".join(amounts), n_amounts=n_amounts)


def _settle(con: DuckDBPyConnection, inventory: Inventory, pairing: str) -> None:
    """Pairs again the routes that have a figure twice, with repeats dropped and parts added up."""
    con.execute(read_sql("load/judge_rows"))
    clashes = con.sql("from judged_rows where fate = 'clash' order by row, figure")
    if first := clashes.limit(1).to_arrow_table().to_pylist():
        items = [item for (item,) in clashes.select("item").fetchall()]
        inventory.add_oddity(clash_error(inventory, first[0]), items)
    con.execute(
        f"insert into paired with figures as ({read_sql('load/settled_figures')}) {pairing}"
    )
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
            ["unit", "size", "is_head_count"],
            [
                (at, unit.times / unit.per, unit.measure == FigureKind.HEAD_COUNT)
                for at, unit in enumerate(inventory.units.values)
            ],
        ),
        "flags": table_of(["flag", "text"], list(enumerate(inventory.flags.values))),
        "tables": table_of(
            ["row_offset", "is_fao", "is_own"],
            [(offset, layout.is_fao, layout.is_own) for offset, layout in layouts],
        ),
    }
