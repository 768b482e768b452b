"""The scoreboard's items and their matrices, read from an extract of FAO's export reports."""

from collections.abc import Sequence
from importlib.resources import files
from pathlib import Path

import duckdb
import numpy as np

from krafty_lib.trade.matrix import TradeMatrix, Trader
from krafty_lib.warehouse.database.definitions import definitions

# Clusters are followed from the extract's first year, and scored in these.
YEARS = range(2010, 2024)

# Wheat, maize, soya beans, bananas, apples, wine, green coffee and chicken meat.
MAIN_ITEMS = (15, 56, 236, 486, 515, 564, 656, 1058)

# Of the items that 100 countries trade in every scored year, evenly spaced by code. Constants were
# chosen on the main items and on these.
TUNING_ITEMS = (22, 30, 117, 232, 295, 426, 514, 572, 580, 687, 872, 1039)
# Likewise, among those that no benchmark had used. Nothing was chosen on them.
HELD_OUT_ITEMS = (
    *(20, 49, 76, 113, 162, 181, 230, 242, 252, 268, 292, 343, 393, 420, 463),
    *(474, 512, 534, 568, 576, 622, 652, 666, 723, 831, 868, 894, 1037, 1182, 1274),
)

FLOWS = """
    select item_code, year, exporter_code, importer_code, tonnes
    from read_parquet($path)
    where exporter_code <> importer_code and tonnes > 0
"""


def read_matrices(path: Path, items: Sequence[int]) -> dict[int, list[TradeMatrix]]:
    """Each item's matrices as reported, in the order of their years."""
    con = duckdb.connect()
    con.execute(f"create schema krafty_internal; {definitions()['with_article'].sql}")
    areas = con.execute(
        "select code, krafty_internal.with_article(coalesce(short_name, name)), iso3, region "
        "from read_csv(?)",
        [str(files("krafty_lib.fao") / "data" / "areas.csv")],
    )
    traders = {code: Trader(*described) for code, *described in areas.fetchall()}
    query = f"""
        select item_code, year, [list(exporter_code), list(importer_code)], list(tonnes)
        from ({FLOWS}) where list_contains($items, item_code)
        group by all order by item_code, year
    """
    matrices: dict[int, list[TradeMatrix]] = {item: [] for item in items}
    years = con.execute(query, {"path": str(path), "items": list(items)}).fetchall()
    for item, year, ends, tonnes in years:
        matrices[item].append(
            TradeMatrix.of_routes(year, np.array(ends), np.array(tonnes), traders)
        )
    return matrices
