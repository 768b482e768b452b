"""Fills the stored tables from a source's files."""

from dataclasses import asdict
from datetime import UTC, datetime

import pyarrow as pa
from duckdb import DuckDBPyConnection

from krafty_lib.fao import sample
from krafty_lib.fao.areas import countries
from krafty_lib.fao.items import Item
from krafty_lib.ingest.account import how_read
from krafty_lib.ingest.countries import spellings
from krafty_lib.ingest.inventory import Inventory
from krafty_lib.ingest.options import READER_VERSION, ReadingOptions
from krafty_lib.ingest.products import item_identity, nested_pairs
from krafty_lib.ingest.sources import Source
from krafty_lib.text.progress import progress
from krafty_lib.text.words import listed
from krafty_lib.warehouse.database.sql_files import read_sql
from krafty_lib.warehouse.loading.figures import Staged, pair, registered, staged, table_of
from krafty_lib.warehouse.loading.stray_years import leave_out_stray_years


def fill_tables(
    con: DuckDBPyConnection, source: Source, options: ReadingOptions
) -> tuple[str, ...]:
    """Returns the names of the aggregate areas that were dropped."""
    inventory = Inventory(options, is_release=source.is_release)
    with staged(con, source.paths, source.description, inventory) as figures:
        inventory.settle_other_units()
        items = inventory.items(figures.items)
        codes = _item_codes(con, items)
        _store_flows(con, figures, inventory, codes)
    notes = leave_out_stray_years(con, is_release=source.is_release)
    _store_areas(con, inventory)
    _store_items(con, inventory, items, codes)
    notes += _store_nesting(con, inventory, codes)
    _store_source(con, source, inventory, notes)
    _store_reporters(con, source, inventory)
    return tuple(sorted(inventory.aggregates))


def own_item_codes(con: DuckDBPyConnection) -> dict[str, int]:
    """Of the items that FAO doesn't have, by their `item_identity`."""
    own = con.sql("select item, item_code from krafty_internal.catalogue where item_code < 0")
    return {item_identity(name): code for name, code in own.fetchall()}


def _item_codes(con: DuckDBPyConnection, items: dict[int, Item]) -> dict[int, int]:
    """An item without a FAO code keeps the code that it had in this warehouse, or gets the next."""
    issued = own_item_codes(con)
    return {
        index: item.code or issued.setdefault(item_identity(item.name), -len(issued) - 1)
        for index, item in sorted(items.items(), key=lambda entry: entry[1].name)
    }


def _store_flows(
    con: DuckDBPyConnection, figures: Staged, inventory: Inventory, codes: dict[int, int]
) -> None:
    # The checkpoint frees the old flows' blocks for the new ones, or the file would double.
    con.execute("""
        drop table krafty_internal.reported_flows;
        delete from krafty_internal.unspecified_flows;
        checkpoint
    """)
    con.execute(read_sql("load/reported_flows"))
    with progress("Storing the flows"):
        for _ in pair(con, figures, inventory, codes):
            con.execute(read_sql("load/store_flows"))


def _store_areas(con: DuckDBPyConnection, inventory: Inventory) -> None:
    areas = {area.code: area for area in countries()} | inventory.areas
    rows = [asdict(area) | {"spellings": spellings(area)} for area in areas.values()]
    _run(con, "store_areas", pa.Table.from_pylist(rows))


def _store_items(
    con: DuckDBPyConnection, inventory: Inventory, items: dict[int, Item], codes: dict[int, int]
) -> None:
    rows = [
        (codes[at], item.cpc, item.name, min(inventory.other_units[at], default=None))
        for at, item in items.items()
    ]
    _run(con, "store_catalogue", table_of(["item_code", "cpc_code", "item", "other_unit"], rows))


def _store_nesting(
    con: DuckDBPyConnection, inventory: Inventory, codes: dict[int, int]
) -> list[str]:
    """Returns a sentence, if any item includes others."""
    pairs = nested_pairs({code: inventory.products[at] for at, code in codes.items()})
    if not pairs:
        return []
    _run(con, "store_nesting", table_of(["part_code", "total_code", "is_certain"], pairs))
    totals = con.sql("""
        select item from krafty_internal.catalogue
        where item_code in (select unnest(within_codes) from krafty_internal.catalogue)
        order by item
    """).fetchall()
    names = listed((f"'{name}'" for (name,) in totals), 4)
    return [f"A group of items counts {names} without the items within."] if totals else []


def _store_source(
    con: DuckDBPyConnection, source: Source, inventory: Inventory, notes: list[str]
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
        "n_repeated_rows": inventory.n_repeated_rows,
        "n_empty_rows": counts["empty"],
        "reading_options": inventory.options.to_json(),
        "reader_version": READER_VERSION,
        "how_read": how_read(inventory) + notes,
    }
    with registered(con, incoming=pa.Table.from_pylist([row])):
        con.execute("""
            delete from krafty_internal.current_source;
            insert into krafty_internal.current_source by name from incoming
        """)


def _store_reporters(con: DuckDBPyConnection, source: Source, inventory: Inventory) -> None:
    rows = sample.reporting_exporters() if source.kind == "sample" else []
    _run(con, "store_reporters", table_of(["country_code", "year"], rows))
    con.execute(
        """
        update krafty_internal.source_years set is_provisional = true
        where year = (select max(year) from krafty_internal.source_years) and year in ?::integer[]
        """,
        [list(inventory.short_years())],
    )


def _run(con: DuckDBPyConnection, script: str, incoming: pa.Table) -> None:
    with registered(con, incoming=incoming):
        con.execute(read_sql(f"load/{script}"))
