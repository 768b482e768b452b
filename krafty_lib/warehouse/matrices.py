"""Reads an item's export view as the matrices that recipes fit."""

from collections.abc import Sequence

import numpy as np
from duckdb import DuckDBPyConnection

from krafty_lib.trade.matrix import TradeMatrix


def read_matrices(
    con: DuckDBPyConnection, item_code: int, years: Sequence[int] | None = None
) -> list[TradeMatrix]:
    """A matrix for each of the years (by default all) in which the item was traded."""
    names = dict(con.sql("select country_code, short_name from krafty_internal.areas").fetchall())
    routes = con.execute(
        """
        select year, exporter_code, importer_code, amount
        from krafty_internal.routes
        where item_code = $item and ($years::integer[] is null or list_contains($years, year))
        order by year, exporter_code, importer_code
        """,
        {"item": item_code, "years": years},
    ).fetchnumpy()
    ends = np.array([routes["exporter_code"], routes["importer_code"]], dtype=np.int64)
    amounts = np.asarray(routes["amount"], dtype=np.float64)

    matrices = []
    found = np.unique(np.asarray(routes["year"]), return_index=True, return_counts=True)
    for year, start, count in zip(*found, strict=True):
        rows = slice(start, start + count)
        countries, positions = np.unique(ends[:, rows], return_inverse=True)
        exporters, importers = positions.astype(np.int64).reshape(2, -1)
        named = tuple(names[code] for code in countries.tolist())
        matrices.append(
            TradeMatrix(int(year), countries, named, exporters, importers, amounts[rows])
        )
    return matrices
