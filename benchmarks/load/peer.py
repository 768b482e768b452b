"""The approach to beat, Our World in Data's: pyarrow streams the zip member into zstd Parquet.

python benchmarks/load/peer.py BULK.zip OUT.parquet
"""

import sys
import zipfile

import pyarrow as pa
from pyarrow import csv, parquet

# Those that krafty reads.
COLUMNS = {
    "Reporter Country Code": pa.int32(),
    "Partner Country Code": pa.int32(),
    "Item Code": pa.int32(),
    "Element Code": pa.int16(),
    "Year": pa.int16(),
    "Unit": pa.string(),
    "Value": pa.float64(),
    "Flag": pa.string(),
}


def convert(bulk: str, out: str) -> None:
    with zipfile.ZipFile(bulk) as archive:
        largest = max(archive.infolist(), key=lambda member: member.file_size)
        batches = csv.open_csv(
            archive.open(largest),
            read_options=csv.ReadOptions(block_size=64 << 20),
            convert_options=csv.ConvertOptions(include_columns=list(COLUMNS), column_types=COLUMNS),
        )
        with parquet.ParquetWriter(out, batches.schema, compression="zstd") as writer:
            for batch in batches:
                writer.write_batch(batch)


if __name__ == "__main__":
    convert(*sys.argv[1:])
