"""What importers would lose if suppliers stopped, traced through middlemen."""

from collections import defaultdict
from collections.abc import Sequence

from duckdb import DuckDBPyConnection

from krafty_lib.report.queries.columns import PageTable, of_item
from krafty_lib.report.queries.site import SiteItem
from krafty_lib.warehouse.database.sql_files import read_sql

N_TRACED_YEARS = 3

# An item's rows of sql/report/exposure.sql, by year.
Exposure = dict[int, PageTable]


def read_exposures(con: DuckDBPyConnection, items: Sequence[SiteItem]) -> dict[int, Exposure]:
    """By item code, for each item's last few years. An item that wasn't asked for has none."""
    codes_in = defaultdict(list)
    for item in items:
        for year in item.years[-N_TRACED_YEARS:]:
            codes_in[year].append(item.item_code)
    exposures: dict[int, Exposure] = defaultdict(dict)
    for year, codes in codes_in.items():
        rows = con.execute(read_sql("report/exposure"), {"items": codes, "year": year}).fetchnumpy()
        for code in codes:
            exposures[code][year] = of_item(rows, code)
    return exposures
