"""Checks dependence and true origin against published figures, and that tracing loses no tonne.

    python benchmarks/supply/references.py all_items.duckdb ../shared/data/production

The warehouse has every item, and production. tests/supply/ checks the 2018 wheat reference.
"""

import sys
import time
from pathlib import Path

import pandas as pd
from duckdb import DuckDBPyConnection

from krafty_lib.warehouse.opening import open_for_reading

YEAR = 2021
# FAO's ratio has no lower bound, so a few great exporters would decide the correlation.
DEPENDENCE = """
    select count(*), corr(ours, percent), median(abs(ours - percent))
    from (
        select country_code as area_code, 100 * sum(imports - exports) / sum(supply) as ours
        from domestic_supply
        where item = 'Cereals' and year between 2011 and 2013
        group by country_code
    )
    join read_csv(?) using (area_code)
    where years = '2011-2013' and percent > -100 and ours is not null
"""
BALANCE = """
    with origins as materialized (from supply_origins($item, $year)),
    balances as (from domestic_supply where item_code = $item and year = $year)
    select
        (select min(tonnes) from origins) as least,
        (select sum(tonnes) from origins) as traced,
        (select sum(tonnes) from origins where origin_code is null) as unknown,
        (select sum(tonnes) from origins where origin_code is distinct from country_code) as abroad,
        sum(greatest(coalesce(production, 0) + imports - exports, 0)) as used,
        sum(abs(coalesce(production, 0) - coalesce(found, 0))) / sum(production) as misplaced
    from balances
    left join (select origin_code as country_code, sum(tonnes) as found from origins group by all)
        using (country_code)
"""


def trace_all(con: DuckDBPyConnection) -> pd.DataFrame:
    items = con.execute(
        "select distinct item_code from domestic_supply "
        "where year = ? and production > 0 and item_code < 1000000",
        [YEAR],
    ).fetchall()
    rows = []
    for (item,) in items:
        start = time.process_time()
        row = con.execute(BALANCE, {"item": item, "year": YEAR}).df()
        rows.append(row.assign(item=item, cpu_seconds=time.process_time() - start))
    return pd.concat(rows).set_index("item").fillna(0)


def main(db: Path, folder: Path) -> None:
    with open_for_reading(db) as con:
        published = str(folder / "cereal_import_dependency.csv")
        ((n, r, gap),) = con.execute(DEPENDENCE, [published]).fetchall()
        print(f"FAO's cereal import dependency: {n} countries, r = {r:.3f}, median gap {gap:.1f}")
        items = trace_all(con)
    items["vanished"] = (items.traced / items.used - 1).abs()
    items["unknown_share"] = items.unknown / items.abroad
    measures = items[["least", "vanished", "misplaced", "unknown_share", "cpu_seconds"]]
    print(f"{len(items)} items in {YEAR}:", measures.agg(["min", "median", "max"]), sep="\n")
    print(f"Origin unknown: {items.unknown.sum() / items.abroad.sum():.1%} of cross-border tonnes")
    print("Slowest:", items.cpu_seconds.nlargest(5).round(2).to_dict())


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
