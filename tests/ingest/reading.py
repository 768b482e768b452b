"""Reads files into plain tuples, without a warehouse."""

from krafty_lib.ingest import archives, delimited
from krafty_lib.ingest.inventory import Inventory
from krafty_lib.ingest.labels import Side
from krafty_lib.ingest.options import ReadingOptions
from krafty_lib.ingest.reader import read_reports
from krafty_lib.ingest.units import Measure


def write(path, content):
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def read_in_blocks(monkeypatch, n_bytes):
    """Makes a small file take the road of a large one, with two pieces to a block."""
    monkeypatch.setattr(archives, "PIECE_BYTES", n_bytes // 2)
    monkeypatch.setattr(delimited, "_PIECES_PER_BLOCK", 2)
    monkeypatch.setattr(delimited, "MAX_BYTES_AT_ONCE", n_bytes)


def read(*paths):
    """Sorted (item's code or name, year, exporter, importer, side, measure, amount)."""
    inventory, found = Inventory(ReadingOptions()), []
    for run in read_reports(paths, inventory, lambda _: None):
        arrays = run.item, run.year, run.exporter, run.importer, run.side, run.measure, run.amount
        found += zip(*(array.tolist() for array in arrays), strict=True)
    names = [product.item.code or product.item.name for product in inventory.products]
    return sorted(
        ((names[i], year, a, b, Side(s), Measure(m), x) for i, year, a, b, s, m, x in found),
        key=str,
    )
