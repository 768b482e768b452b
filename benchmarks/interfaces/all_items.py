"""Times `krafty refresh --all-items` on a bulk zip, and how clustering scales with cores.

python -m benchmarks.interfaces.all_items BULK.zip FOLDER [--production FILE] [--krafty PROGRAM]

FOLDER keeps the warehouse, which benchmarks.interfaces.speed then reads.
"""

import argparse
import subprocess
import sys
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import duckdb
import psutil

# Scaling is measured on a part of the catalogue.
EVERY_NTH_ITEM = 8


@dataclass(frozen=True)
class Cost:
    """CPU and memory are those of all of a command's processes together."""

    seconds: float
    clustering_seconds: float
    cpu_seconds: float
    peak_gb: float


def watch(folder, *command, cores=None):
    if cores:
        command = ("taskset", "--cpu-list", f"0-{cores - 1}", *command, f"--workers={cores}")
    log, cpu = folder / "log.txt", {}
    start, peak, began, ended = time.perf_counter(), 0, None, None
    with log.open("w") as output:
        process = psutil.Popen(command, cwd=folder, stderr=output, stdout=subprocess.DEVNULL)
        while process.poll() is None:
            with suppress(psutil.Error):
                family = [process, *process.children(recursive=True)]
                peak = max(peak, sum(member.memory_info().rss for member in family))
                cpu |= {member.pid: sum(member.cpu_times()[:2]) for member in family}
            said, now = log.read_text(), time.perf_counter()
            began = began or ("Clustering" in said and now)
            ended = ended or ("Checking" in said and now)
            time.sleep(0.2)
    if process.returncode:
        sys.exit(log.read_text())
    end = time.perf_counter()
    return Cost(end - start, (ended or end) - began, sum(cpu.values()), peak / 1e9)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bulk", type=lambda path: Path(path).resolve())
    parser.add_argument("folder", type=Path)
    parser.add_argument("--krafty", default=Path(sys.executable).with_name("krafty"))
    parser.add_argument("--production", type=lambda path: Path(path).resolve())
    parser.add_argument("--no-scaling", action="store_true", help="stop after the whole run")
    arguments = parser.parse_args()
    folder, db = arguments.folder, arguments.folder / "krafty.duckdb"
    refresh = [arguments.krafty, "refresh", f"--source={arguments.bulk}"]
    folder.mkdir()

    production = [f"--production={arguments.production}"] if arguments.production else []
    whole = watch(folder, *refresh, *production, "--all-items")
    with duckdb.connect(db, read_only=True) as con:
        ((n_items, n_fitted),) = con.sql("select n_items, n_fitted from runs").fetchall()
        codes = con.sql("select item_code from analyses order by 1").fetchall()
    reports = sum(path.stat().st_size for path in (folder / "reports").rglob("*"))
    print(f"{n_fitted:,} item-years of {n_items} items in {whole.seconds:.0f} s")
    print(f"{whole.cpu_seconds:.0f} s of CPU, at most {whole.peak_gb:.2f} GB")
    print(f"clustering, storing and changes took {whole.clustering_seconds:.0f} s")
    print(f"warehouse {db.stat().st_size / 1e6:.0f} MB, reports {reports / 1e6:.0f} MB", flush=True)
    if arguments.no_scaling:
        return

    items = [f"--item={code}" for (code,) in codes[::EVERY_NTH_ITEM]]
    one, two = (
        watch(folder, *refresh, *items, "--no-reports", f"--db={n}.duckdb", cores=n) for n in (1, 2)
    )
    print(
        f"{len(items)} items: {one.clustering_seconds:.0f} s on one core, "
        f"{two.clustering_seconds:.0f} s on two"
    )


if __name__ == "__main__":
    main()
