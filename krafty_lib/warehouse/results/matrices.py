"""An item's settled routes, as the matrices that recipes fit."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from duckdb import DuckDBPyConnection

from krafty_lib.trade.matrix import TradeMatrix, Trader


def read_matrices(con: DuckDBPyConnection, item_code: int) -> list[TradeMatrix]:
    """The matrices behind an analysed item's clusters."""
    query = "from krafty_internal.settled_routes where item_code = ? order by all"
    return to_matrices(con, con.execute(query, [item_code]).fetchnumpy())


def to_matrices(con: DuckDBPyConnection, routes: Mapping[str, Any]) -> list[TradeMatrix]:
    """A matrix for each year with trade. A silent reporter's routes have their held amounts."""
    areas = con.sql(
        "select country_code, krafty_internal.with_article(short_name), iso3, region "
        "from krafty_internal.areas"
    )
    traders = {code: Trader(*described) for code, *described in areas.fetchall()}
    amounts = np.asarray(routes["amount"] + routes["held_amount"], dtype=np.float64)
    years, ends = routes["year"], np.array([routes["exporter_code"], routes["importer_code"]])
    matrices = []
    for year in np.unique(years[amounts > 0]).tolist():
        rows = (years == year) & (amounts > 0)
        matrices.append(TradeMatrix.of_routes(year, ends[:, rows], amounts[rows], traders))
    return matrices
