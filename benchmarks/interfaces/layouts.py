"""Writes a warehouse's flows in each layout that users have, at a usual size and ten times that."""

import gzip
import zipfile
from pathlib import Path

import duckdb

# FAO's website stops a download at 100,000 rows.
USUAL_ROWS = 100_000
USUAL_WORKBOOK_ROWS = 20_000

WEBSITE = """
    select 'TM' "Domain Code", r.m49 "Reporter Country Code (M49)", exporter "Reporter Countries",
        p.m49 "Partner Country Code (M49)", importer "Partner Countries", 5910 "Element Code",
        'Export quantity' "Element", item_code "Item Code", item "Item", year "Year", 't' "Unit",
        exporter_tonnes "Value", 'A' "Flag"
    from chosen
    join krafty_internal.areas r on r.country_code = exporter_code
    join krafty_internal.areas p on p.country_code = importer_code"""
NORMALIZED = """
    select exporter_code "Reporter Country Code", exporter "Reporter Countries",
        importer_code "Partner Country Code", importer "Partner Countries", item_code "Item Code",
        item "Item", 5910 "Element Code", 'Export quantity' "Element", year "Year", 't' "Unit",
        exporter_tonnes "Value"
    from chosen"""
NAMES_ONLY = f"select columns(lambda name: name not like '% Code') from ({NORMALIZED})"
WIDE = f"""pivot ({NORMALIZED}) on 'Y' || "Year" using first("Value")"""
PLAIN = "select exporter, importer, year, exporter_tonnes amount, item from chosen"


def as_csv(rows, path):
    rows.write_csv(str(path))


def as_european_csv(rows, path):
    rows.pl().write_csv(path, separator=";", decimal_comma=True)


def as_zip(rows, path):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("trade.csv", rows.pl().write_csv())


def as_gzip(rows, path):
    path.write_bytes(gzip.compress(rows.pl().write_csv().encode(), 6))


def as_parquet(rows, path):
    rows.write_parquet(str(path))


def as_workbook(rows, path):
    rows.pl().write_excel(path)


CSV = "read_csv({})"
LAYOUTS = [
    ("normalized CSV", NORMALIZED, "csv", as_csv, CSV),
    ("normalized zip", NORMALIZED, "zip", as_zip, CSV),
    ("normalized gzip", NORMALIZED, "csv.gz", as_gzip, CSV),
    ("wide CSV", WIDE, "csv", as_csv, CSV),
    ("website CSV, M49", WEBSITE, "csv", as_csv, CSV),
    ("names only", NAMES_ONLY, "csv", as_csv, CSV),
    ("plain CSV", PLAIN, "csv", as_csv, CSV),
    (
        "plain, `;` and decimal commas",
        PLAIN,
        "csv",
        as_european_csv,
        "read_csv({}, sep=';', decimal=',')",
    ),
    ("plain Parquet", PLAIN, "parquet", as_parquet, "read_parquet({})"),
    ("plain xlsx", PLAIN, "xlsx", as_workbook, "read_excel({})"),
]


def write_all(warehouse):
    """Yields each layout's name, its two files, and the call with which pandas reads them."""
    for number, (name, query, ending, write, read) in enumerate(LAYOUTS):
        usual = USUAL_WORKBOOK_ROWS if ending == "xlsx" else USUAL_ROWS
        paths = []
        with duckdb.connect(warehouse, read_only=True) as con:
            for n_rows in (usual, 10 * usual):
                con.execute(f"""
                    create or replace temp table chosen as
                    from trade_flows where exporter_tonnes > 0 and item_code >= 400 limit {n_rows}
                """)
                paths.append(Path(f"layout-{number}-{n_rows}.{ending}"))
                write(con.sql(query), paths[-1])
        yield name, paths, read
