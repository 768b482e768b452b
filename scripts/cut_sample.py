"""Cuts the bundled sample from an extract of FAO's export quantities.

    python scripts/cut_sample.py fao_exports.parquet

The extract has one row per `item_code, item, year, exporter_code, importer_code` with `tonnes`.
The sample also lists who reported on any item, so that a country without chicken or wheat exports
isn't taken for a silent one.
"""

import argparse
import zipfile
from pathlib import Path

import polars as pl

from krafty_lib.fao.sample import SAMPLE_PATH, SAMPLE_REPORTING

CPC_CODES = {15: "'0111", 1058: "'21121"}
EXPORT_QUANTITY = 5910

CREDIT = """\
Source: FAO. FAOSTAT: Detailed trade matrix. https://www.fao.org/faostat/en/#data/TM
Licence: CC-BY-4.0. FAO does not endorse this use.

Changed from the original: only wheat and chicken meat, in tonnes, as exporters reported them.
The list of reporters covers every item.
"""


def flows(extract: pl.LazyFrame) -> pl.DataFrame:
    return (
        extract.filter(pl.col("item_code").is_in(list(CPC_CODES)))
        .sort("item_code", "exporter_code", "importer_code", "year")
        .select(
            pl.col("exporter_code").alias("Reporter Country Code"),
            pl.col("importer_code").alias("Partner Country Code"),
            pl.col("item_code").alias("Item Code"),
            pl.col("item_code").replace_strict(CPC_CODES).alias("Item Code (CPC)"),
            pl.col("item").alias("Item"),
            pl.lit(EXPORT_QUANTITY).alias("Element Code"),
            pl.col("year").alias("Year"),
            pl.lit("t").alias("Unit"),
            pl.col("tonnes").alias("Value"),
        )
        .collect()
    )


def reporters(extract: pl.LazyFrame) -> pl.DataFrame:
    return (
        extract.select("exporter_code", "year")
        .unique()
        .sort("exporter_code", "year")
        .select(
            pl.col("exporter_code").alias("Reporter Country Code"),
            pl.col("year").alias("Year"),
            pl.lit(EXPORT_QUANTITY).alias("Element Code"),
        )
        .collect()
    )


def main() -> None:
    parser = argparse.ArgumentParser(description="Cut the bundled sample.")
    parser.add_argument("extract", type=Path)
    parser.add_argument("--out", type=Path, default=SAMPLE_PATH)
    arguments = parser.parse_args()
    extract = pl.scan_parquet(arguments.extract)
    members = {
        "Sample_All_Data_(Normalized).csv": flows(extract).write_csv(),
        SAMPLE_REPORTING: reporters(extract).write_csv(),
        "README.txt": CREDIT,
    }
    with zipfile.ZipFile(arguments.out, "w") as archive:
        for name, text in members.items():
            # A bare ZipInfo has a fixed date, so the same extract gives the same bytes.
            archive.writestr(zipfile.ZipInfo(name), text, zipfile.ZIP_DEFLATED, compresslevel=9)


if __name__ == "__main__":
    main()
