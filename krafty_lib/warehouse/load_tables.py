"""Fills the stored tables from a source's files."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory

import polars as pl
from duckdb import DuckDBPyConnection

from krafty_lib.fao import sample
from krafty_lib.fao.areas import countries
from krafty_lib.fao.items import Item
from krafty_lib.ingest.account import how_read, refuse_empty
from krafty_lib.ingest.countries import spellings
from krafty_lib.ingest.endings import refuse_open_end
from krafty_lib.ingest.inventory import Inventory, item_identity
from krafty_lib.ingest.options import ReadingOptions
from krafty_lib.ingest.prefetch import prefetched
from krafty_lib.ingest.reader import read_reports
from krafty_lib.ingest.records import FIGURES
from krafty_lib.ingest.sources import Source
from krafty_lib.ingest.staging import Staging
from krafty_lib.progress import progress
from krafty_lib.warehouse.connection import file_of
from krafty_lib.warehouse.sql_files import read_sql


def fill_tables(
    con: DuckDBPyConnection, source: Source, options: ReadingOptions, *, must_end_rows: bool
) -> tuple[str, ...]:
    """Returns the names of the aggregate areas that were dropped."""
    inventory = Inventory(options, is_release=source.is_release)
    with (
        TemporaryDirectory(prefix="load-", dir=file_of(con).parent) as scratch,
        _set_for_loading(con),
    ):
        staging = Staging(Path(scratch), inventory)
        n_bytes = sum(path.stat().st_size for path in source.paths)
        with (
            progress(f"Reading {source.description}", n_bytes) as advance,
            # Far enough ahead that reading goes on while a batch is written.
            prefetched(read_reports(source.paths, inventory, advance), depth=8) as ahead,
        ):
            for reports in ahead:
                staging.add(reports)
        staging.flush()
        refuse_empty(source.description, inventory)
        if must_end_rows:
            refuse_open_end(inventory)
        inventory.settle_other_units()
        items = inventory.items(staging.items)
        codes = _item_codes(con, items)
        _store_flows(con, staging, codes)
        _store_areas(con, inventory)
        _store_items(con, inventory, items, codes)
        _store_source(con, source, inventory, staging)
        _store_reporters(con, source, inventory)
    return tuple(sorted(inventory.aggregates))


def _item_codes(con: DuckDBPyConnection, items: dict[int, Item]) -> dict[int, int]:
    """An item without a FAO code keeps the code that it had in this warehouse, or gets the next."""
    own = con.sql("select item, item_code from krafty_internal.catalogue where item_code < 0")
    issued = {item_identity(name): code for name, code in own.fetchall()}
    return {
        index: item.code or issued.setdefault(item_identity(item.name), -len(issued) - 1)
        for index, item in sorted(items.items(), key=lambda entry: entry[1].name)
    }


def _store_flows(con: DuckDBPyConnection, staging: Staging, codes: dict[int, int]) -> None:
    # The checkpoint frees the old flows' blocks for the new ones, or the file would double.
    con.execute("""
        drop table krafty_internal.reported_flows;
        delete from krafty_internal.unspecified_flows;
        checkpoint
    """)
    con.execute(read_sql("flows/reported_flows"))
    no_figures = pl.DataFrame(schema=dict.fromkeys(FIGURES, pl.Float64))
    with progress("Storing the flows"), prefetched(staging.flows(codes)) as batches:
        for batch in batches:
            _insert(con, "reported_flows", batch.between_countries)
            if batch.unspecified is not None:
                flows = pl.concat([batch.unspecified, no_figures], how="diagonal")
                _run(con, read_sql("flows/store_unspecified"), flows)


def _store_areas(con: DuckDBPyConnection, inventory: Inventory) -> None:
    areas = {area.code: area for area in countries()} | inventory.areas
    rows = [
        asdict(area) | {"successors": list(area.successors), "spellings": spellings(area)}
        for area in areas.values()
    ]
    _run(con, read_sql("flows/store_areas"), pl.DataFrame(rows, infer_schema_length=None))


def _store_items(
    con: DuckDBPyConnection, inventory: Inventory, items: dict[int, Item], codes: dict[int, int]
) -> None:
    rows = [
        (codes[at], item.cpc, item.name, min(inventory.other_units[at], default=None))
        for at, item in items.items()
    ]
    schema = pl.Schema({"item_code": int, "cpc_code": str, "item": str, "other_unit": str})
    _run(con, read_sql("flows/store_catalogue"), pl.DataFrame(rows, schema, orient="row"))


def _store_source(
    con: DuckDBPyConnection, source: Source, inventory: Inventory, staging: Staging
) -> None:
    counts, layouts = inventory.counts, [each.table.columns.layout for each in inventory.tables]
    row = {
        "kind": source.kind,
        "locations": list(source.locations),
        "source": source.description,
        "is_fao_data": all(layout.is_fao for layout in layouts),
        "lists_reports": all(layout.lists_reports for layout in layouts),
        "is_release": source.is_release,
        "checksum": source.checksum,
        "release_date": source.release_date,
        "loaded_at": datetime.now(UTC).replace(tzinfo=None),
        "n_rows": counts.total() - counts["unspecified"],
        "n_self_trade_rows": counts["self_trade"],
        "n_aggregate_rows": counts["aggregate"],
        "n_repeated_rows": staging.repeats.n_repeated_rows,
        "n_empty_rows": counts["empty"],
        "ends_its_rows": not any(each.open_row for each in inventory.tables),
        "reading_options": inventory.options.to_json(),
        "how_read": how_read(inventory, staging.repeats.n_rows_within_totals),
    }
    con.execute("delete from krafty_internal.current_source")
    types = {"locations": pl.List(str), "release_date": pl.Date()}
    _insert(con, "current_source", pl.DataFrame([row], schema_overrides=types))


def _store_reporters(con: DuckDBPyConnection, source: Source, inventory: Inventory) -> None:
    rows = sample.reporting_exporters() if source.kind == "sample" else []
    listed = pl.DataFrame(rows, pl.Schema({"country_code": int, "year": int}), orient="row")
    _run(con, read_sql("flows/store_reporters"), listed)
    if (last_year := max(inventory.months, default=None)) in inventory.short_years():
        con.execute(
            "update krafty_internal.source_years set is_provisional = true where year = ?",
            [last_year],
        )


@dataclass(frozen=True)
class _ArrowStream:
    """Given a data frame itself, DuckDB would need pyarrow to read it."""

    frame: pl.DataFrame

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        return self.frame.__arrow_c_stream__(requested_schema)


def _insert(con: DuckDBPyConnection, table: str, rows: pl.DataFrame) -> None:
    _run(con, f"insert into krafty_internal.{table} by name from incoming", rows)


def _run(con: DuckDBPyConnection, sql: str, incoming: pl.DataFrame) -> None:
    con.register("incoming", _ArrowStream(incoming))
    con.execute(sql)
    con.unregister("incoming")


@contextmanager
def _set_for_loading(con: DuckDBPyConnection) -> Iterator[None]:
    query = "select current_setting('memory_limit'), current_setting('threads')"
    ((limit, n_threads),) = con.execute(query).fetchall()
    con.execute(f"""
        -- DuckDB's share of the gigabyte that a load may take. Each thread buffers a row group.
        set memory_limit = '250MB';
        set threads = {min(n_threads, 4)};
        -- A draft needn't survive a power cut, and publishing it waits for the disk.
        set fsync_mode = 'none'
    """)
    yield
    con.execute(f"set memory_limit = '{limit}'; set threads = {n_threads}; reset fsync_mode")
