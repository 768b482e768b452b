"""Reads files into plain tuples, without a warehouse."""

from krafty_lib.ingest.inventory import Inventory
from krafty_lib.ingest.labels import Side
from krafty_lib.ingest.options import ReadingOptions
from krafty_lib.ingest.reader import read_reports
from krafty_lib.ingest.units import Measure


def write(path, content):
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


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
