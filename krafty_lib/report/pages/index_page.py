"""The index: every item, ranked by how much its trade changed."""

from collections.abc import Sequence

from duckdb import DuckDBPyConnection

from krafty_lib.report.findings.provenance import index_provenance
from krafty_lib.report.pages.drawings import Drawing
from krafty_lib.report.pages.rendering import render
from krafty_lib.report.queries.rows import Item, Source, Volume, fetch, grouped

# With fewer countries than this, one shipment can redirect most of an item's trade.
THIN_BELOW = 20


def ranked_items(con: DuckDBPyConnection) -> list[Item]:
    return fetch(con, Item, "items", thin_below=THIN_BELOW)


def world_trade(con: DuckDBPyConnection, items: Sequence[Item]) -> dict[int, float]:
    """By item code, in each item's own unit."""
    codes, years = [item.item_code for item in items], [item.main_year for item in items]
    volumes = fetch(con, Volume, "volumes", items=codes, years=years)
    return {volume.item_code: volume.amount for volume in volumes}


def index_page(
    con: DuckDBPyConnection, source: Source, items: Sequence[Item], drawings: Sequence[Drawing]
) -> str:
    """`drawings` are those in the folder, to link to."""
    return render(
        "index.html",
        statements=index_provenance(source, items),
        items=items,
        volumes=world_trade(con, items),
        drawings=grouped(drawings, lambda drawing: drawing.item.item_code),
        thin_below=THIN_BELOW,
    )
