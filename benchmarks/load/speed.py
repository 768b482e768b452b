"""Times `krafty load` against peer.py, as whole processes in alternating runs, then queries.

python benchmarks/load/speed.py BULK.zip [--runs 5]
"""

import argparse
import os
import statistics
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb

# `krafty load` goes on to judge the reports for silences and errors, which is no part of reading.
UNJUDGED = """
from krafty_lib.cli import main
from krafty_lib.pipeline import commands
assert commands.reconcile
commands.reconcile = lambda con: None
main()
"""
RELATIONS = ["trade_flows", "export_view", "import_view", "coverage"]


@dataclass(frozen=True)
class Run:
    seconds: float
    cpu_seconds: float
    peak_gb: float


def timed(*command: str | Path) -> Run:
    start = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"This failed: {' '.join(map(str, command))}")
    peak_bytes = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return Run(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, peak_bytes / 1e9)


def report(name: str, runs: list[Run]) -> float:
    seconds = [run.seconds for run in runs]
    print(
        f"{name}: median {statistics.median(seconds):.1f} s "
        f"({min(seconds):.1f} to {max(seconds):.1f}), "
        f"{statistics.median(run.cpu_seconds for run in runs):.1f} s of CPU, "
        f"at most {max(run.peak_gb for run in runs):.2f} GB"
    )
    return statistics.median(seconds)


def time_queries(warehouse: Path) -> None:
    """Fetches every column of each of the 20 largest item-years."""
    with duckdb.connect(warehouse, read_only=True) as con:
        largest = con.sql(
            "select item_code, year from trade_flows group by all order by count(*) desc limit 20"
        ).fetchall()
    for relation in RELATIONS:
        milliseconds = []
        with duckdb.connect(warehouse, read_only=True) as con:
            for item_code, year in largest:
                start = time.perf_counter()
                con.sql(
                    f"from {relation} where item_code = {item_code} and year = {year}"
                ).fetchall()
                milliseconds.append(1000 * (time.perf_counter() - start))
        median, worst = statistics.median(milliseconds), max(milliseconds)
        print(f"{relation}, one item and year: median {median:.0f} ms, at most {worst:.0f} ms")


def main() -> None:
    parser = argparse.ArgumentParser(description="Time `krafty load` against its best peer.")
    parser.add_argument("bulk", type=Path)
    parser.add_argument("--runs", type=int, default=5)
    arguments = parser.parse_args()
    with TemporaryDirectory() as scratch:
        warehouse = Path(scratch, "krafty.duckdb")
        load = ["load", "--source", arguments.bulk, "--db", warehouse]
        peer = [Path(__file__).with_name("peer.py"), arguments.bulk, Path(scratch, "out.parquet")]
        commands = {
            "the peer": [sys.executable, *peer],
            "krafty load, without its reconcile stage": [sys.executable, "-c", UNJUDGED, *load],
            "krafty load": [Path(sys.executable).with_name("krafty"), *load],
        }
        runs = {name: [] for name in commands}
        for _ in range(arguments.runs):
            for name, command in commands.items():
                warehouse.unlink(missing_ok=True)
                runs[name].append(timed(*command))
        theirs, *ours = [report(name, each) for name, each in runs.items()]
        print(f"Times as fast as the peer: {' and '.join(f'{theirs / x:.2f}' for x in ours)}")
        print(f"The warehouse has {warehouse.stat().st_size / 1e6:.0f} MB")
        time_queries(warehouse)


if __name__ == "__main__":
    main()
