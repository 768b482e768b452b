"""Fills the stored tables from a source's files."""

import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory

import polars as pl
from duckdb import DuckDBPyConnection

from krafty_lib.errors import KraftyError
from krafty_lib.fao.areas import countries
from krafty_lib.fao.sources import SAMPLE_REPORTING, Source
from krafty_lib.ingest.elements import Side, side_of_code
from krafty_lib.ingest.figures import read_reports
from krafty_lib.ingest.inventory import Inventory, item_identity
from krafty_lib.ingest.options import ReadingOptions
from krafty_lib.ingest.prefetch import prefetched
from krafty_lib.progress import progress
from krafty_lib.warehouse.connection import file_of
from krafty_lib.warehouse.load_flows import FlowSorter
from krafty_lib.warehouse.sql_files import read_sql

# DuckDB's share of the gigabyte that a load may take. It caches what it writes up to this.
_MEMORY_LIMIT = "250MB"


def fill_tables(
    con: DuckDBPyConnection, source: Source, reading: ReadingOptions | None = None
) -> tuple[str, ...]:
    """Returns the names of the aggregate areas that were dropped."""
    inventory = Inventory(source.is_release)
    with (
        TemporaryDirectory(prefix="load-", dir=file_of(con).parent) as scratch,
        _little_memory(con),
    ):
        sorter = FlowSorter(Path(scratch), inventory)
        n_bytes = sum(path.stat().st_size for path in source.paths)
        with progress(f"Reading {source.description}", n_bytes) as advance:
            for reports in read_reports(source.paths, inventory, advance):
                sorter.add(reports)
        sorter.flush()
        if not sorter.items:
            raise KraftyError(f"{source.description} has no row of trade between two countries.")
        codes = _item_codes(con, inventory, sorter.items)
        _store_flows(con, sorter, codes)
        _store_areas(con, inventory)
        _store_items(con, inventory, codes)
        _store_source(con, source, inventory, sorter.n_repeats)
        con.execute(
            "update krafty_internal.current_source set reading_options = ?, how_read = []",
            [(reading or ReadingOptions()).to_json()],
        )
        _store_reporters(con, source)
    return tuple(sorted(area.name for area in inventory.areas.values() if area.is_aggregate))


def _item_codes(con: DuckDBPyConnection, inventory: Inventory, items: set[int]) -> dict[int, int]:
    """An item without a FAO code keeps the code that it had in this warehouse, or gets the next."""
    own = con.sql("select item, item_code from krafty_internal.catalogue where item_code < 0")
    issued = {item_identity(name): code for name, code in own.fetchall()}
    codes = {}
    for index in sorted(items, key=lambda index: inventory.items[index].name):
        item = inventory.items[index]
        codes[index] = item.code or issued.setdefault(item_identity(item.name), -len(issued) - 1)
    return codes


def _store_flows(con: DuckDBPyConnection, sorter: FlowSorter, codes: dict[int, int]) -> None:
    # The checkpoint frees the old flows' blocks for the new ones, or the file would double.
    con.execute("drop table krafty_internal.reported_flows; checkpoint")
    con.execute(read_sql("flows/reported_flows"))
    with progress("Storing the flows"), prefetched(sorter.flows(codes)) as batches:
        for batch in batches:
            _run(con, "insert into krafty_internal.reported_flows by name from incoming", batch)


def _store_areas(con: DuckDBPyConnection, inventory: Inventory) -> None:
    areas = {area.code: area for area in countries()} | inventory.areas
    rows = [
        asdict(area) | {"successors": list(area.successors), "other_names": list(area.other_names)}
        for area in areas.values()
    ]
    frame = pl.DataFrame(rows, infer_schema_length=None)
    _run(con, read_sql("flows/store_areas"), frame)


def _store_items(con: DuckDBPyConnection, inventory: Inventory, codes: dict[int, int]) -> None:
    rows = [
        (code, inventory.items[at].cpc, inventory.items[at].name, inventory.other_units.get(at))
        for at, code in codes.items()
    ]
    schema = pl.Schema({"item_code": int, "cpc_code": str, "item": str, "other_unit": str})
    _run(con, read_sql("flows/store_catalogue"), pl.DataFrame(rows, schema, orient="row"))


def _store_source(
    con: DuckDBPyConnection, source: Source, inventory: Inventory, n_repeats: int
) -> None:
    counts = inventory.counts
    row = {
        "kind": source.kind,
        "locations": list(source.locations),
        "source": source.description,
        "is_fao_data": not any(table.layout.is_plain for table in inventory.tables),
        "lists_reports": not any(table.layout.is_plain for table in inventory.tables),
        "is_release": source.is_release,
        "checksum": source.checksum,
        "release_date": source.release_date,
        "loaded_at": datetime.now(UTC).replace(tzinfo=None),
        "n_rows": counts.total(),
        "n_self_trade_rows": counts["self_trade"],
        "n_aggregate_rows": counts["aggregate"],
        "n_repeated_rows": n_repeats,
        "n_empty_rows": counts["empty"],
    }
    con.execute("delete from krafty_internal.current_source")
    frame = pl.DataFrame(
        [row], schema_overrides={"locations": pl.List(str), "release_date": pl.Date}
    )
    _run(con, "insert into krafty_internal.current_source by name from incoming", frame)


def _store_reporters(con: DuckDBPyConnection, source: Source) -> None:
    rows = []
    if source.kind == "sample":
        listed = pl.read_csv(zipfile.Path(source.paths[0], SAMPLE_REPORTING).read_bytes()).rows()
        rows = [
            (code, year, side_of_code(element) is Side.EXPORTER) for code, year, element in listed
        ]
    schema = pl.Schema({"country_code": int, "year": int, "is_export": bool})
    _run(con, read_sql("flows/store_reporters"), pl.DataFrame(rows, schema, orient="row"))


@dataclass(frozen=True)
class _ArrowStream:
    """Given a data frame itself, DuckDB would import pyarrow and pandas to read it."""

    frame: pl.DataFrame

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        return self.frame.__arrow_c_stream__(requested_schema)


def _run(con: DuckDBPyConnection, sql: str, incoming: pl.DataFrame) -> None:
    con.register("incoming", _ArrowStream(incoming))
    con.execute(sql)
    con.unregister("incoming")


@contextmanager
def _little_memory(con: DuckDBPyConnection) -> Iterator[None]:
    """Each of DuckDB's threads buffers a row group, so the limit holds for a few threads only."""
    query = "select current_setting('memory_limit'), current_setting('threads')"
    ((limit, n_threads),) = con.execute(query).fetchall()
    con.execute(f"set threads = {min(n_threads, 4)}; set memory_limit = '{_MEMORY_LIMIT}'")
    yield
    con.execute(f"set memory_limit = '{limit}'; set threads = {n_threads}")
