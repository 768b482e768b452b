"""What importers would lose if suppliers stopped, traced through middlemen."""

from duckdb import DuckDBPyConnection

from krafty_lib.report.queries.columns import Columns, read_columns
from krafty_lib.report.queries.site import Item

N_TRACED_YEARS = 3


def read_exposure(con: DuckDBPyConnection, item: Item) -> dict[int, Columns]:
    """By year, for the item's last few."""
    return {
        year: read_columns(con, "exposure", item=item.item_code, year=year)
        for year in item.years[-N_TRACED_YEARS:]
    }
