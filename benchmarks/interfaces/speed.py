"""Times every command and file layout, small and large, beside another release of krafty.

python -m benchmarks.interfaces.speed FOLDER OTHER_FOLDER OTHER/bin [SECTION ...]

Each folder is one that all_items.py left, for this krafty and for the one installed in OTHER.
Commands run as whole processes, the two releases in turn.
"""

import argparse
import math
import os
import shutil
import sys
from contextlib import chdir
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.interfaces.layouts import write_all
from benchmarks.load.speed import timed

SMALL, LARGE = "sample", "all items"
QUERIES = {
    "one year's clusters": "from clusters where item_code = 1058 and year = 2021",
    "one year's flows": "from trade_flows where item_code = 1058 and year = 2021",
    "`compare_years`": "from compare_years(1058, 2010, 2023)",
    "`compare_trade`": "from compare_trade(1058, 2010, 2023)",
    "`country_exposure`": "from country_exposure where item_code = 15 and year = 2021",
    "`year_changes`": "from year_changes where to_year = 2021",
}
QUESTIONS = [
    ("`whatif`", "whatif", "--lose=Russia", "--lose=Ukraine", "--item=wheat", "--year=2021"),
    ("`supply_origins`", "sql", "from supply_origins('wheat', 2021)"),
    ("`compare_cluster_flows`", "sql", "from compare_cluster_flows('wheat', 2010, 2023)"),
    ("`country`", "country", "Egypt"),
    ("`shocks`", "shocks", "--year=2021"),
]
_new_names = map(str, count())


@dataclass(frozen=True)
class Release:
    programs: Path
    folder: Path

    def run(self, *arguments, within="."):
        os.environ["PREFECT_HOME"] = str(self.folder / "prefect")
        (self.folder / within).mkdir(exist_ok=True)
        with chdir(self.folder / within):
            return timed(self.programs / "krafty", *arguments).seconds


def best(releases, *arguments, runs=3, within=None):
    """Each release's best time; without `within`, every run has a new folder."""
    rounds = [
        [release.run(*arguments, within=within or next(_new_names)) for release in releases]
        for _ in range(runs)
    ]
    return map(min, zip(*rounds, strict=True))


def refreshes(releases):
    for release in releases:
        shutil.rmtree(release.folder / "prefect")
    yield "the sample, new Prefect database", *best(releases, "refresh", "--sample", runs=1)
    yield "the sample, warm", *best(releases, "refresh", "--sample")
    yield "nothing to do", *best(releases, "refresh", within=SMALL, runs=2)
    yield "nothing to do, all items", *best(releases, "refresh", within=LARGE, runs=2)


def queries(releases):
    for name, query in QUERIES.items():
        yield name, *best(releases, "sql", query, within=LARGE)


def questions(releases):
    """Those that must take under a second, which an older release may lack."""
    for name, *command in QUESTIONS:
        yield name, math.nan, *best(releases[1:], *command, within=LARGE)


def commands(releases):
    for runs, command in [
        (3, "status"),
        (3, "items"),
        (3, "country Egypt"),
        (1, "export parquet --item=1058"),
        (1, "export csv --item=1058 --format=csv"),
        (1, "export everything"),
        (1, "report --item=1058 --reports=empty"),
        (1, "compare 2013 2015 --item=1058"),
        (1, "drop 15"),
    ]:
        for size in (SMALL, LARGE):
            yield f"`{command}`, {size}", *best(releases, *command.split(), within=size, runs=runs)


def layouts(releases):
    for name, (_, large), _ in write_all(releases[0].folder / LARGE / "krafty.duckdb"):
        yield name, *best(releases, "load", "--source", large.resolve(), runs=2)


SECTIONS = {each.__name__: each for each in (refreshes, queries, questions, layouts, commands)}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("folder", "other_folder", "other_programs"):
        parser.add_argument(name, type=lambda path: Path(path).absolute())
    parser.add_argument("sections", nargs="*", default=list(SECTIONS))
    given = parser.parse_args()
    os.environ.update(DO_NOT_TRACK="1", PREFECT_SERVER_ANALYTICS_ENABLED="false")
    with TemporaryDirectory() as scratch, chdir(scratch):
        other = Release(given.other_programs, Path(scratch, "other"))
        ours = Release(Path(sys.executable).parent, Path(scratch, "ours"))
        for release, folder in ((other, given.other_folder), (ours, given.folder)):
            # A link, since a warehouse's reports know it by its path. `drop` changes it.
            release.folder.mkdir()
            (release.folder / LARGE).symlink_to(folder)
            release.run("refresh", "--sample", "--all-items", within=SMALL)
        for section in given.sections:
            print(f"\n| {section} | other, s | this, s | ratio |\n|---|--:|--:|--:|")
            for name, before, after in SECTIONS[section]([other, ours]):
                print(f"| {name} | {before:.3g} | {after:.3g} | {before / after:.1f} |", flush=True)


if __name__ == "__main__":
    main()
