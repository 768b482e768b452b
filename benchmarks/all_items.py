"""Times `krafty refresh --all-items` on a bulk zip, and how fits scale with workers.

python -m benchmarks.all_items BULK.zip FOLDER

FOLDER keeps the warehouse, which benchmarks.everything then reads.
"""

import argparse
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil

from krafty_lib.warehouse.connection import open_for_reading

KRAFTY = Path(sys.executable).with_name("krafty")
N_ITEMS_FOR_SCALING = 60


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

    spread = codes[:: max(len(codes) // N_ITEMS_FOR_SCALING, 1)]
    items = [f"--item={code}" for (code,) in spread]
    seconds = {}
    for workers in (1, 2):
        fresh = f"--db=workers-{workers}.duckdb", f"--source={arguments.bulk}", "--no-reports"
        seconds[workers] = watch(folder, "refresh", *fresh, *items, f"--workers={workers}")[1]
    print(
        f"clustering {len(items)} items: {seconds[1]:.0f} s with one worker, {seconds[2]:.0f} s "
        f"with two, {seconds[1] / seconds[2]:.2f} times as fast"
    )


if __name__ == "__main__":
    main()
