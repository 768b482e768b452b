"""Takes files to flows, as a load does but without a warehouse."""

import tempfile
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import duckdb

from krafty_lib.fao.areas import area_numbered
from krafty_lib.ingest import archives, delimited
from krafty_lib.ingest.account import how_read
from krafty_lib.ingest.directions import Reporter
from krafty_lib.ingest.inventory import Inventory
from krafty_lib.ingest.options import ReadingOptions
from krafty_lib.ingest.reader import read_figures
from krafty_lib.ingest.units import FigureKind
from krafty_lib.warehouse.loading.figures import pair, staged


def write(path, content):
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def read_in_runs(monkeypatch, n_bytes):
    """Makes a small file come in runs, as a large one does, with two pieces to a run."""
    monkeypatch.setattr(archives, "PIECE_BYTES", n_bytes // 2)
    monkeypatch.setattr(delimited, "PIECES_PER_RUN", 2)
    monkeypatch.setattr(delimited, "PIECES_IN_FIRST_RUN", 2)


def read(*paths):
    """Sorted (item's code or name, year, exporter, importer, who reported, measure, amount)."""
    inventory = Inventory(ReadingOptions())
    runs = []
    read_figures(paths, inventory, lambda _: None, runs.append)
    figures = [figure for run in runs for figure in run.to_pylist()]
    names = [product.item.code or product.item.name for product in inventory.products]
    found = [
        (
            *(names[each["item"]], each["year"], each["exporter"], each["importer"]),
            *(Reporter(each["figure"] % 2), FigureKind(each["figure"] // 2), each["amount"]),
        )
        for each in figures
    ]
    return sorted(found, key=str)


@dataclass
class Flows:
    rows: list[dict]
    account: str
    inventory: Inventory

    @property
    def n_repeats(self):
        return self.inventory.n_repeated_rows

    def routes(self, figure="exporter_tonnes"):
        """By "USA>JPN", over all items and years; "?" is an unspecified partner."""
        return self.by("route", figure)

    def by(self, key, figure="exporter_tonnes"):
        totals = {}
        for row in self.rows:
            if row[figure] is not None:
                totals[row[key]] = totals.get(row[key], 0) + row[figure]
        return totals

    def total(self, figure):
        return sum(self.routes(figure).values())


@cache
def _database():
    folder = tempfile.TemporaryDirectory()
    return folder, duckdb.connect(Path(folder.name, "scratch.duckdb"), config={"threads": 1})


def flows_in(paths, *, is_release=False, **options):
    inventory, (_, con) = Inventory(ReadingOptions(**options), is_release=is_release), _database()
    with staged(con, paths, "The source", inventory) as figures:
        inventory.settle_other_units()
        items = inventory.items(figures.items)
        batches = pair(con, figures, inventory, {index: index for index in items})
        rows = [r for _ in batches for r in con.sql("from new_flows").to_arrow_table().to_pylist()]
    for row in rows:
        ends = (area_numbered(row[f"{end}_code"]) for end in ("exporter", "importer"))
        row["route"] = ">".join("?" if end.is_aggregate else end.iso3 or end.name for end in ends)
        row["item"] = items[row["item_code"]].name
    rows.sort(key=lambda row: (row["item"], row["year"], row["route"]))
    return Flows(rows, "\n".join(how_read(inventory)), inventory)
