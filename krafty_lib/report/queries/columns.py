"""Query results as columns of plain values, which is how the pages' scripts receive them."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from duckdb import DuckDBPyConnection

from krafty_lib.warehouse.database.sql_files import read_sql, read_sql_folder

PageTable = dict[str, list[Any]]
# An item's data: one table for each query in sql/report/item/.
Tables = dict[str, PageTable]

# Planning a query costs more than running it for one item, so each is run for many.
ITEMS_PER_QUERY = 40


def read_columns(con: DuckDBPyConnection, query: str, **parameters: object) -> PageTable:
    result = con.execute(read_sql(f"report/{query}"), parameters).fetchnumpy()
    return {name: _plain(column) for name, column in result.items()}


def rows_of(columns: PageTable) -> list[dict[str, Any]]:
    return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]


def read_item_tables(con: DuckDBPyConnection, codes: Sequence[int]) -> Iterator[tuple[int, Tables]]:
    queries, codes = read_sql_folder("report/item"), sorted(codes)
    for start in range(0, len(codes), ITEMS_PER_QUERY):
        batch = codes[start : start + ITEMS_PER_QUERY]
        results = {
            name: con.execute(query, {"items": batch}).fetchnumpy()
            for name, query in queries.items()
        }
        for code in batch:
            yield code, {name: of_item(result, code) for name, result in results.items()}


def of_item(result: dict[str, Any], code: int) -> PageTable:
    """One item's rows of a result that is ordered by `item_code`."""
    start, end = np.searchsorted(result["item_code"], [code, code + 1])
    return {
        name: _plain(column[start:end]) for name, column in result.items() if name != "item_code"
    }


def _plain(column: Any) -> list[Any]:
    values: list[Any] = column.tolist()
    if values and isinstance(values[0], np.ndarray):  # a column of lists, which are never null
        return [value.tolist() for value in values]
    return values
