"""The scoreboard's items and their matrices, read from an extract of FAO's export reports."""

from importlib.resources import files
from pathlib import Path

import duckdb
import numpy as np

from krafty_lib.trade.matrix import TradeMatrix, Trader

# Clusters are followed from the extract's first year, and scored in these.
YEARS = range(2010, 2024)

# Wheat, maize, soya beans, bananas, apples, wine, green coffee and chicken meat.
MAIN_ITEMS = (15, 56, 236, 486, 515, 564, 656, 1058)

HELD_OUT_COUNT = 30
WIDELY_TRADED_COUNTRIES = 100

FLOWS = """
    select item_code, year, exporter_code, importer_code, tonnes
    from read_parquet($path)
    where exporter_code <> importer_code and tonnes > 0
"""


def widely_traded_items(path: Path) -> list[int]:
    """The items, other than the main eight, that 100 countries trade in every scored year."""
    query = f"""
        with traders as (
            select item_code, year, unnest([exporter_code, importer_code]) as country
            from ({FLOWS})
            where year between {YEARS[0]} and {YEARS[-1]}
        ),
        years as (
            select item_code, year from traders group by all
            having count(distinct country) >= {WIDELY_TRADED_COUNTRIES}
        )
        select item_code from years group by all having count(*) = {len(YEARS)} order by all
    """
    rows = duckdb.execute(query, {"path": str(path)}).fetchall()
    return [code for (code,) in rows if code not in MAIN_ITEMS]


def held_out_items(path: Path) -> list[int]:
    """Thirty widely traded items, evenly spaced in the order of their codes."""
    items = widely_traded_items(path)
    return [items[i * len(items) // HELD_OUT_COUNT] for i in range(HELD_OUT_COUNT)]


def tuning_items(path: Path) -> list[int]:
    """The widely traded items halfway between the held-out ones."""
    items = widely_traded_items(path)
    halves = 2 * HELD_OUT_COUNT
    return [items[i * len(items) // halves] for i in range(1, halves, 2)]


def read_matrices(path: Path, items: list[int]) -> dict[int, list[TradeMatrix]]:
    """Each item's matrices as reported, in the order of their years."""
    areas = duckdb.execute(
        "select code, coalesce(short_name, name), iso3, region from read_csv(?)",
        [str(files("krafty_lib.fao") / "data" / "areas.csv")],
    )
    traders = {code: Trader(*described) for code, *described in areas.fetchall()}
    query = f"""
        select item_code, year, [list(exporter_code), list(importer_code)], list(tonnes)
        from ({FLOWS}) where list_contains($items, item_code)
        group by all order by item_code, year
    """
    matrices: dict[int, list[TradeMatrix]] = {item: [] for item in items}
    years = duckdb.execute(query, {"path": str(path), "items": items}).fetchall()
    for item, year, ends, tonnes in years:
        matrices[item].append(
            TradeMatrix.of_routes(year, np.array(ends), np.array(tonnes), traders)
        )
    return matrices
