"""Cuts the bundled sample from extracts of FAO's export quantities and production.

    python scripts/cut_sample.py fao_exports.parquet fao_production.parquet

The first has one row per `item_code, item, year, exporter_code, importer_code` with `tonnes`, and
the second one per `item_code, item, year, area_code`. The sample keeps what the other items show:
who reported any trade, so that a country without chicken or wheat exports isn't taken for a silent
one, and who grows none of the two.
"""

import argparse
import tempfile
import zipfile
from pathlib import Path

import duckdb

from krafty_lib.fao.names import DATA_FOLDER
from krafty_lib.fao.sample import SAMPLE_PATH, SAMPLE_PRODUCTION_PATH, SAMPLE_REPORTING
from krafty_lib.warehouse.database.sql_files import read_sql
from krafty_lib.warehouse.opening import open_for_writing

ITEMS = "(values (15, '''0111'), (1058, '''21121')) as items (item_code, cpc_code)"
FLOWS = f"""
    select
        exporter_code as "Reporter Country Code", importer_code as "Partner Country Code",
        item_code as "Item Code", cpc_code as "Item Code (CPC)", item as "Item",
        5910 as "Element Code", year as "Year", 't' as "Unit", tonnes as "Value"
    from exports join {ITEMS} using (item_code)
    order by item_code, exporter_code, importer_code, year
"""
REPORTERS = """
    select distinct exporter_code as "Reporter Country Code", year as "Year", 5910 as "Element Code"
    from exports
    order by all
"""
PRODUCTION = f"""
    select
        country_code as "Area Code", item_code as "Item Code", item as "Item",
        5510 as "Element Code", year as "Year", 't' as "Unit", tonnes as "Value"
    from krafty_internal.production
    join krafty_internal.production_items using (item_code)
    semi join {ITEMS} using (item_code)
    order by item_code, country_code, year
"""

TRADE_CREDIT = """\
Source: FAO. FAOSTAT: Detailed trade matrix. https://www.fao.org/faostat/en/#data/TM
Licence: CC-BY-4.0. FAO does not endorse this use.

Changed from the original: only wheat and chicken meat, in tonnes, as exporters reported them.
The list of reporters covers every item.
"""
PRODUCTION_CREDIT = """\
Source: FAO. FAOSTAT: Crops and livestock products. https://www.fao.org/faostat/en/#data/QCL
Licence: CC-BY-4.0. FAO does not endorse this use.

Changed from the original: only the production of wheat and chicken meat. A country that lists
other items of the kind, and never this one, has been given a zero.
"""


def as_csv(rows: duckdb.DuckDBPyRelation, folder: Path) -> str:
    rows.write_csv(str(folder / "rows.csv"))
    return (folder / "rows.csv").read_text(encoding="utf-8")


def write_zip(path: Path, members: dict[str, str]) -> None:
    with zipfile.ZipFile(path, "w") as archive:
        for name, text in members.items():
            # A bare ZipInfo has a fixed date, so the same extract gives the same bytes.
            archive.writestr(zipfile.ZipInfo(name), text, zipfile.ZIP_DEFLATED, compresslevel=9)


def cut(exports: Path, production: Path, folder: Path) -> None:
    with open_for_writing(folder / "scratch.duckdb") as con:
        con.read_parquet(str(exports)).to_view("exports")
        harvests = con.read_parquet(str(production)).select("*, area_code as country_code")
        harvests.to_view("read_production")
        items = con.read_csv(str(DATA_FOLDER / "items.csv"), all_varchar=True)
        items.select("code, cpc, name").insert_into("krafty_internal.production_items")
        con.execute(read_sql("supply/production/store_production"))
        flows, reporters, grown = (
            as_csv(con.sql(query), folder) for query in (FLOWS, REPORTERS, PRODUCTION)
        )
    data = "Sample_All_Data_(Normalized).csv"
    write_zip(SAMPLE_PATH, {data: flows, SAMPLE_REPORTING: reporters, "README.txt": TRADE_CREDIT})
    write_zip(SAMPLE_PRODUCTION_PATH, {data: grown, "README.txt": PRODUCTION_CREDIT})


def main() -> None:
    parser = argparse.ArgumentParser(description="Cut the bundled sample.")
    parser.add_argument("exports", type=Path)
    parser.add_argument("production", type=Path)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        cut(arguments.exports, arguments.production, Path(folder))


if __name__ == "__main__":
    main()
