"""The scoreboard's items and their matrices, read from an extract of FAO's export reports."""

from pathlib import Path

import duckdb
import numpy as np

from krafty_lib.trade.matrix import TradeMatrix

YEARS = range(2010, 2024)

# Wheat, maize, soya beans, bananas, apples, wine, green coffee and chicken meat.
MAIN_ITEMS = (15, 56, 236, 486, 515, 564, 656, 1058)

HELD_OUT_COUNT = 30
WIDELY_TRADED_COUNTRIES = 100

FLOWS = """
    select item_code, year, exporter_code, exporter, importer_code, importer, tonnes
    from read_parquet($path)
    where year between $first and $last and exporter_code <> importer_code and tonnes > 0
"""


def widely_traded_items(path: Path) -> list[int]:
    """The items, other than the main eight, that at least 100 countries trade in every year."""
    query = f"""
        with traders as (
            select item_code, year, unnest([exporter_code, importer_code]) as country
            from ({FLOWS})
        ),
        years as (
            select item_code, year from traders group by all
            having count(distinct country) >= {WIDELY_TRADED_COUNTRIES}
        )
        select item_code from years group by all having count(*) = {len(YEARS)} order by all
    """
    rows = duckdb.execute(query, _parameters(path)).fetchall()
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
    """Each item's matrices, in the order of their years."""
    query = f"""
        from ({FLOWS}) where list_contains($items, item_code)
        order by item_code, year, exporter_code, importer_code
    """
    flows = duckdb.execute(query, _parameters(path) | {"items": items}).df()
    names = dict(zip(flows.exporter_code, flows.exporter, strict=True))
    names |= dict(zip(flows.importer_code, flows.importer, strict=True))
    matrices: dict[int, list[TradeMatrix]] = {item: [] for item in items}
    for (item, year), routes in flows.groupby(["item_code", "year"]):
        countries = np.union1d(routes.exporter_code, routes.importer_code).astype(np.int64)
        matrices[item].append(
            TradeMatrix(
                year=int(year),
                countries=countries,
                names=tuple(names[code] for code in countries),
                exporters=np.searchsorted(countries, routes.exporter_code),
                importers=np.searchsorted(countries, routes.importer_code),
                amounts=routes.tonnes.to_numpy(),
            )
        )
    return matrices


def _parameters(path: Path) -> dict[str, object]:
    return {"path": str(path), "first": YEARS[0], "last": YEARS[-1]}
