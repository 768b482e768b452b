"""CPU seconds of krafty's own unzipping and sorting, and of its parser, beside the libraries'.

python benchmarks/load/plumbing.py BULK.zip

It holds the whole table in memory, so give it a tenth of a release.
"""

import sys
import time
import zipfile
from collections import deque
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb
import polars as pl
from peer import COLUMNS
from pyarrow import csv

from krafty_lib.ingest.archives import PIECE_BYTES, members
from krafty_lib.ingest.inventory import Inventory
from krafty_lib.ingest.options import ReadingOptions
from krafty_lib.ingest.reader import read_reports
from krafty_lib.ingest.staging import Staging

STAGED = ["item", "year", "exporter", "importer", "side", "measure", "amount"]
PAIR = """
    create temp table flows as
    select
        item, year, exporter, importer,
        max(amount) filter (side = 0 and measure = 0),
        max(amount) filter (side = 1 and measure = 0),
        max(amount) filter (side = 0 and measure = 1),
        max(amount) filter (side = 1 and measure = 1),
        count(*)
    from reports
    group by all
    order by item, year, exporter, importer"""


def compare(job: str, **ways: Callable[[], object]) -> None:
    seconds = {name: [] for name in ways}
    for _ in range(3):
        for name, way in ways.items():
            start = time.process_time()
            way()
            seconds[name].append(time.process_time() - start)
    print(f"{job}: " + ", ".join(f"{name} {min(each):.2f}" for name, each in seconds.items()))


def main(bulk: Path, scratch: Path) -> None:
    archive = zipfile.ZipFile(bulk)
    data = max(archive.infolist(), key=lambda entry: entry.file_size)
    compare(
        "unzip",
        krafty=lambda: deque(members(bulk)[-1].pieces(lambda _: None), 0),
        zipfile=lambda: deque(iter(partial(archive.open(data).read, PIECE_BYTES), b""), 0),
    )

    text, names = archive.extract(data, scratch), list(COLUMNS)
    options = csv.ConvertOptions(include_columns=names, column_types=COLUMNS)
    schema = pl.from_arrow(csv.open_csv(text, convert_options=options).schema.empty_table()).schema
    compare(
        "parse",
        polars=lambda: pl.read_csv(text, columns=names, schema_overrides=schema),
        pyarrow=lambda: csv.read_csv(text, convert_options=options),
        duckdb=lambda: duckdb.read_csv(text).max(", ".join(f'"{n}"' for n in names)).fetchall(),
    )

    inventory = Inventory(ReadingOptions())
    runs = list(read_reports([bulk], inventory, lambda _: None))

    def pair_by_hand() -> None:
        staging = Staging(scratch, inventory)
        for reports in runs:
            staging.add(reports)
        staging.flush()
        deque(staging.flows({item: item for item in staging.items}), 0)

    def pair_in_duckdb() -> None:
        reports = pl.concat(pl.DataFrame({n: getattr(run, n) for n in STAGED}) for run in runs)
        with duckdb.connect(config={"temp_directory": str(scratch)}) as con:
            con.register("reports", reports)
            con.execute(PAIR)

    compare("pair and sort", krafty=pair_by_hand, duckdb=pair_in_duckdb)


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        main(Path(sys.argv[1]), Path(folder))
