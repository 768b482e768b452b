"""Times every command and public Python call, on a small and a large input, beside a baseline.

python -m benchmarks.interfaces.speed FULL.duckdb [SECTION ...]

FULL.duckdb is the warehouse that all_items.py leaves. Commands run as whole processes.
"""

import argparse
import os
import shutil
import sys
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.interfaces import calls
from benchmarks.interfaces.layouts import write_all
from benchmarks.load.speed import timed
from krafty_lib.warehouse.sql_files import SQL_ROOT

KRAFTY = Path(sys.executable).with_name("krafty")
SMALL, LARGE = "krafty.duckdb", "full.duckdb"
BARE_QUERY = (
    "import duckdb, sys; duckdb.connect(sys.argv[1], read_only=True).sql(sys.argv[2]).show()"
)
BARE_FLOW = "from prefect import flow; flow(lambda: None, name='bare')()"


def best(*command, runs=3):
    return min(timed(*command).seconds for _ in range(runs))


def table(header, rows):
    print(f"\n| {' | '.join(header)} |\n{'|---' * len(header)}|")
    for row in rows:
        cells = (f"{cell:.3g}" if isinstance(cell, float) else str(cell) for cell in row)
        print(f"| {' | '.join(cells)} |", flush=True)


def refreshes():
    def refresh(*arguments, runs=1):
        return best(KRAFTY, "refresh", *arguments, runs=runs)

    yield "the sample, with a new Prefect database", refresh("--sample", "--db=a", "--reports=cold")
    yield "the sample, warm", refresh("--sample", "--db=b", "--reports=warm")
    yield "nothing to do", refresh("--db=b", "--reports=warm", runs=3)
    yield "nothing to do, all items", refresh(f"--db={LARGE}", "--no-reports", runs=2)
    yield "baseline: an empty Prefect flow", best(sys.executable, "-c", BARE_FLOW)

    from krafty_lib.flows.server import prefect_server

    with prefect_server():
        yield "the sample, on a running server", refresh("--sample", "--db=c", "--reports=served")
        yield "nothing to do, on a running server", refresh("--db=c", "--reports=served", runs=3)


def commands():
    for runs, *command in [
        (3, "status"),
        (3, "items"),
        (3, "country", "Poland", "--item=1058"),
        (1, "export", "out", "--item=1058"),
        (1, "export", "out", "--item=1058", "--format=csv"),
        (1, "export", "out"),
        (1, "report", "--item=1058"),
        (1, "compare", "2010", "2023", "--item=1058"),
        (1, "drop", "15"),
    ]:
        times = []
        for db in (SMALL, LARGE):
            os.environ["KRAFTY_REPORTS"] = f"{db}-reports"
            times.append(best(KRAFTY, *command, f"--db={db}", runs=runs))
        yield f"`{' '.join(command)}`", *times


def queries():
    examples = {path.stem: path.read_text() for path in sorted(SQL_ROOT.glob("examples/*.sql"))}
    for name, query in ({"select 1": "select 1"} | examples).items():
        small, large = (best(KRAFTY, "sql", f"--db={db}", "--", query) for db in (SMALL, LARGE))
        bare = best(sys.executable, "-c", BARE_QUERY, LARGE, query)
        yield name, small, large, bare, large / bare


def layouts():
    for name, paths, read in write_all(Path(LARGE)):
        loads = [
            best(KRAFTY, "load", "--source", path, f"--db={path}.db", runs=1) for path in paths
        ]
        reads = [
            best(
                sys.executable,
                "-c",
                f"import pandas; pandas.{read.format(repr(str(path)))}",
                runs=1,
            )
            for path in paths
        ]
        yield name, *loads, *reads


SECTIONS = {
    "refreshes": (["`krafty refresh`", "s"], refreshes),
    "queries": (["`krafty sql`", "sample s", "all items s", "bare script s", "ratio"], queries),
    "layouts": (["`krafty load`", "s", "10x s", "pandas reads it, s", "10x s"], layouts),
    "commands": (["command", "sample s", "all items s"], commands),
    "calls": (["call", "rows", "s", "10x s", "baseline", "its 10x s"], calls.rows),
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("warehouse", type=lambda path: Path(path).resolve())
    parser.add_argument("sections", nargs="*", default=list(SECTIONS))
    arguments = parser.parse_args()
    with TemporaryDirectory() as folder, chdir(folder):
        shutil.copy(arguments.warehouse, LARGE)
        os.environ.update(DO_NOT_TRACK="1", PREFECT_SERVER_ANALYTICS_ENABLED="false")
        os.environ["PREFECT_HOME"] = f"{folder}/first"
        timed(KRAFTY, "refresh", "--sample", "--all-items", "--no-reports")
        os.environ["PREFECT_HOME"] = f"{folder}/prefect"
        for section in arguments.sections:
            header, rows = SECTIONS[section]
            table(header, rows())


if __name__ == "__main__":
    main()
