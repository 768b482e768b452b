"""Times `krafty refresh --all-items` on a bulk zip, and how fits scale with workers.

python -m benchmarks.interfaces.all_items BULK.zip FOLDER

FOLDER keeps the warehouse, which benchmarks.interfaces.speed then reads.
"""

import argparse
import logging
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

from krafty_lib.flows.server import prefect_server
from krafty_lib.flows.workers import start_workers
from krafty_lib.pipeline.finished_fits import FinishedFits
from krafty_lib.pipeline.fit_queue import FitQueue
from krafty_lib.pipeline.fitting import Order
from krafty_lib.trade.matrix import Recipe
from krafty_lib.warehouse.connection import open_for_reading
from krafty_lib.warehouse.matrices import read_matrices

KRAFTY = Path(sys.executable).with_name("krafty")
# Scaling is measured on a part of the catalogue.
EVERY_NTH_ITEM = 4


def watch(folder, *arguments):
    """Seconds in all and in the clustering step, and the peak memory of all processes together."""
    log = folder / "log.txt"
    start, peak, began, ended = time.perf_counter(), 0, None, None
    with log.open("w") as output:
        process = psutil.Popen(
            [KRAFTY, *arguments], cwd=folder, stderr=output, stdout=subprocess.DEVNULL
        )
        while process.poll() is None:
            with suppress(psutil.Error):
                family = [process, *process.children(recursive=True)]
                peak = max(peak, sum(member.memory_info().rss for member in family))
            said, now = log.read_text(), time.perf_counter()
            began = began or ("Clustering" in said and now)
            ended = ended or ("Checking" in said and now)
            time.sleep(0.2)
    if process.returncode:
        sys.exit(log.read_text())
    return time.perf_counter() - start, ended - began, peak / 1e9


def fit_alone(db, codes, n_workers):
    """Seconds to start the workers and fit, without storing the results."""
    with open_for_reading(db) as con:
        orders = [Order(matrix, Recipe()) for code in codes for matrix in read_matrices(con, code)]
    start = time.perf_counter()
    with TemporaryDirectory() as kept, start_workers(n_workers, None, len(orders)) as workers:
        queue = FitQueue(workers, FinishedFits(Path(kept)), len(orders))
        for order in orders:
            queue.add(order, lambda _: None)
        queue.wait()
    return time.perf_counter() - start


def scaling(bulk, folder, codes):
    command = ["refresh", f"--source={bulk}", "--no-reports", *(f"--item={code}" for code in codes)]
    whole = [watch(folder, *command, f"--db={n}.duckdb", f"--workers={n}")[1] for n in (1, 2)]
    # Only now, since krafty has to turn Prefect's analytics off before it is imported.
    from prefect import flow

    logging.disable(logging.INFO)
    with prefect_server():
        alone = [flow(fit_alone)(folder / "krafty.duckdb", codes, n) for n in (1, 2)]
    for name, (one, two) in {"fitting": alone, "with reading and storing": whole}.items():
        print(f"{len(codes)} items, {name}: {one:.0f} s, with two {two:.0f} s, {one / two:.2f}x")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bulk", type=lambda path: Path(path).resolve())
    parser.add_argument("folder", type=Path)
    arguments = parser.parse_args()
    folder, db = arguments.folder, arguments.folder / "krafty.duckdb"
    folder.mkdir()

    total, fitting, peak = watch(folder, "refresh", "--source", arguments.bulk, "--all-items")
    with open_for_reading(db) as con:
        ((n_items, n_fitted),) = con.sql("select n_items, n_fitted from runs").fetchall()
        codes = con.sql("select item_code from analyses order by 1").fetchall()
    reports = sum(path.stat().st_size for path in (folder / "reports").iterdir())
    print(f"{n_fitted:,} item-years of {n_items} items in {total:.0f} s, at most {peak:.2f} GB")
    print(f"clustering took {fitting:.0f} s")
    print(f"warehouse {db.stat().st_size / 1e6:.0f} MB, reports {reports / 1e6:.0f} MB")

    scaling(arguments.bulk, folder, [code for (code,) in codes[::EVERY_NTH_ITEM]])


if __name__ == "__main__":
    main()
