"""Reads production, from FAO's files or a user's own table, as trade is read."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import pandas as pd
from duckdb import DuckDBPyConnection

from krafty_lib.errors import KraftyError
from krafty_lib.fao.areas import UNSPECIFIED_CODE
from krafty_lib.ingest.account import how_read
from krafty_lib.ingest.inventory import Inventory
from krafty_lib.ingest.options import ReadingError, ReadingOptions
from krafty_lib.ingest.products import item_identity
from krafty_lib.text.words import listed
from krafty_lib.warehouse.loading.figures import pair, staged
from krafty_lib.warehouse.loading.tables import own_item_codes


@dataclass(frozen=True)
class ProductionRead:
    rows: pd.DataFrame
    """Sorted item_code, item, year, country_code and tonnes. A user's own item has the code that
    its trade has, and none if the warehouse doesn't know it."""
    how_read: list[str]


def read_production(con: DuckDBPyConnection, paths: Sequence[Path]) -> ProductionRead:
    """Stores nothing. Figures that aren't weights, such as numbers of eggs, are left out."""
    inventory, name = Inventory(ReadingOptions(), "production"), listed(p.name for p in paths)
    query = f"""
        select item_code as at, year::integer as year, exporter_code::integer as country_code,
            exporter_tonnes as tonnes
        from new_flows
        where exporter_tonnes is not null and exporter_code != {UNSPECIFIED_CODE}
    """
    try:
        with staged(con, paths, name, inventory) as figures:
            indices = {at: at for at in figures.items}
            rows = pd.concat([con.sql(query).df() for _ in pair(con, figures, inventory, indices)])
    except ReadingError as error:  # Its advice is of options that only trade has.
        raise KraftyError(f"{error.cause}.") from error
    if rows.empty:
        raise KraftyError(f"{name} has no production in a unit of weight.")
    items, own, at = inventory.items(indices), own_item_codes(con), rows.pop("at")
    codes = {each: item.code or own.get(item_identity(item.name)) for each, item in items.items()}
    rows.insert(0, "item", at.map({each: item.name for each, item in items.items()}))
    rows.insert(0, "item_code", at.map(codes).astype("Int32"))
    return ProductionRead(rows.sort_values([*rows.columns], ignore_index=True), how_read(inventory))
