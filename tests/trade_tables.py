"""Small made-up trade tables with three clear blocs, and ways to read the warehouse back."""

import csv

import numpy as np

from krafty_lib.warehouse.opening import open_for_reading

BLOCS = {
    "BRA": ["CHN", "JPN", "SAU", "ARE", "ZAF", "KOR"],
    "USA": ["MEX", "CAN", "CUB", "GTM", "COL", "PHL"],
    "POL": ["DEU", "FRA", "GBR", "CZE", "ESP", "ITA"],
}


def trade_rows(items=("nuts",), years=(2019, 2020, 2021), switched=()):
    """In the years of `switched`, Mexico buys from Poland instead of the USA."""
    rows = []
    for item in items:
        for year in years:
            rng = np.random.default_rng([year, *item.encode()])
            for exporter, buyers in BLOCS.items():
                for buyer in buyers:
                    seller = "POL" if buyer == "MEX" and year in switched else exporter
                    rows.append((seller, buyer, year, round(rng.uniform(800, 1200), 1), item))
    return rows


def write_table(path, rows):
    with path.open("w", newline="") as file:
        csv.writer(file).writerows([("exporter", "importer", "year", "amount", "item"), *rows])
    return path


def query(db, sql):
    with open_for_reading(db) as con:
        return con.execute(sql).fetchall()


def groups(db):
    """The clusters as sets of countries, whatever their ids."""
    return query(
        db,
        """select item, year, members from (
            select item, year, list(iso3 order by iso3) as members
            from cluster_assignments group by item, year, cluster_id
        ) order by all""",
    )


def published_tables(db):
    """Every public table but the record of runs, which holds times."""
    from krafty_lib.warehouse.database.definitions import public_tables

    tables = [table for table in public_tables() if table != "runs"]
    return {table: query(db, f"from {table} order by all") for table in tables}
