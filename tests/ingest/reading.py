"""Reads files into plain tuples, without a warehouse."""

from krafty_lib.ingest.elements import Measure, Side
from krafty_lib.ingest.figures import read_reports
from krafty_lib.ingest.inventory import Inventory


def write(path, content):
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def read(*paths):
    """Sorted (item's code or name, year, exporter, importer, side, measure, amount)."""
    inventory, found = Inventory(is_release=False), []
    for run in read_reports(paths, inventory, lambda _: None):
        arrays = run.item, run.year, run.exporter, run.importer, run.side, run.measure, run.amount
        found += zip(*(array.tolist() for array in arrays), strict=True)
    names = [item.code or item.name for item in inventory.items]
    return sorted(
        ((names[i], year, a, b, Side(s), Measure(m), x) for i, year, a, b, s, m, x in found),
        key=str,
    )
