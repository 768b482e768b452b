"""Sorts reports into flows in little memory: each item's wait in a file of their own."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import polars as pl
from numpy.typing import NDArray

from krafty_lib.errors import KraftyError
from krafty_lib.fao.elements import Measure, Side
from krafty_lib.fao.inventory import Inventory
from krafty_lib.fao.reports import Reports

# The stored columns, in the order of a report's `figure`.
FIGURES = [f"{side.name}_{measure.name}".lower() for measure in Measure for side in Side]

# Reports held in memory at once, on their way to disk and from it: about 40 MB.
_BATCH_SIZE = 2_000_000

# A key is one integer, because those sort fastest. Its fields, as (shift, bits):
_YEAR, _EXPORTER, _IMPORTER, _FIGURE, _TABLE = (49, 12), (36, 13), (23, 13), (20, 3), (0, 20)
_REPORT = np.dtype([("key", np.int64), ("amount", np.float64), ("row", np.uint32)])

Packed = NDArray[np.void]


class FlowSorter:
    def __init__(self, scratch: Path, inventory: Inventory) -> None:
        self._scratch, self._inventory = scratch, inventory
        self._waiting: list[tuple[NDArray[np.int32], Packed]] = []
        self.items: set[int] = set()
        """The inventory's items that have a report."""
        self.n_repeats = 0

    def add(self, reports: Reports) -> None:
        packed = np.empty(reports.row.size, _REPORT)
        key = reports.year.astype(np.int64) << _YEAR[0]
        key |= reports.exporter.astype(np.int64) << _EXPORTER[0]
        key |= reports.importer.astype(np.int64) << _IMPORTER[0]
        key |= (reports.measure * len(Side) + reports.side) << _FIGURE[0] | reports.table
        packed["key"], packed["amount"], packed["row"] = key, reports.amount, reports.row
        self._waiting.append((reports.item, packed))
        if sum(packed.size for _, packed in self._waiting) >= _BATCH_SIZE:
            self.flush()

    def flush(self) -> None:
        if not self._waiting:
            return
        items = np.concatenate([items for items, _ in self._waiting])
        # As plain bytes, records are copied whole and not field by field.
        packed = np.concatenate([each.view(f"V{_REPORT.itemsize}") for _, each in self._waiting])
        self._waiting.clear()
        # NumPy sorts small integers in linear time.
        order = items.astype(np.min_scalar_type(len(self._inventory.items))).argsort(kind="stable")
        counts = np.bincount(items)
        ends = counts.cumsum()
        for item in np.flatnonzero(counts).tolist():
            with (self._scratch / str(item)).open("ab") as file:
                file.write(packed.take(order[ends[item] - counts[item] : ends[item]]).data)
            self.items.add(item)

    def flows(self, codes: dict[int, int]) -> Iterator[pl.DataFrame]:
        """Batches of rows for `reported_flows`, in its order, given each item's code."""
        batch: list[pl.DataFrame] = []
        n_reports = 0
        for item in sorted(codes, key=codes.__getitem__):
            path = self._scratch / str(item)
            packed = np.fromfile(path, _REPORT)
            path.unlink()
            batch.append(self._flows_of(item, codes[item], packed))
            n_reports += packed.size
            if n_reports >= _BATCH_SIZE:
                yield pl.concat(batch, rechunk=True)
                batch, n_reports = [], 0
        if batch:
            yield pl.concat(batch, rechunk=True)

    def _flows_of(self, item: int, code: int, packed: Packed) -> pl.DataFrame:
        unsorted = np.ascontiguousarray(packed["key"])
        order = unsorted.argsort()
        keys, amounts = unsorted.take(order), packed["amount"][order]

        repeats = np.flatnonzero(~_differs_from_previous(keys >> _FIGURE[0]))
        for at in repeats[amounts[repeats] != amounts[repeats - 1]][:1].tolist():
            raise self._conflict(item, sorted(packed[order[at - 1 : at + 1]].tolist(), key=_place))
        self.n_repeats += repeats.size

        is_new_flow = _differs_from_previous(keys >> _IMPORTER[0])
        flows = keys[np.flatnonzero(is_new_flow)]
        figure = _field(keys, _FIGURE)
        n_figures = int(figure.max()) + 1
        figures = np.full((n_figures, flows.size), np.nan)
        figures[figure, is_new_flow.cumsum() - 1] = amounts
        absent = pl.Series(dtype=pl.Float64).clear(flows.size)
        return pl.DataFrame(
            {
                "item_code": np.full(flows.size, code, np.int32),
                "year": _field(flows, _YEAR).astype(np.int32),
                "exporter_code": _field(flows, _EXPORTER).astype(np.int32),
                "importer_code": _field(flows, _IMPORTER).astype(np.int32),
            }
            | {
                name: pl.Series(figures[at], nan_to_null=True) if at < n_figures else absent
                for at, name in enumerate(FIGURES)
            }
        )

    def _conflict(self, item: int, pair: Sequence[tuple[int, float, int]]) -> KraftyError:
        inventory = self._inventory
        (first_table, first_row), (second_table, second_row) = map(_place, pair)
        (key, first_amount, _), (_, second_amount, _) = pair
        year, exporter, importer, figure = (
            int(_field(np.array(key), field)) for field in (_YEAR, _EXPORTER, _IMPORTER, _FIGURE)
        )
        elsewhere = (
            "" if first_table == second_table else f" of {inventory.tables[first_table].name}"
        )
        return inventory.tables[second_table].error(
            second_row,
            f"a duplicate of row {first_row}{elsewhere} with a different amount, "
            f"{second_amount:,.15g} against {first_amount:,.15g} ({inventory.items[item].name}, "
            f"{year}, {inventory.areas[exporter].name} to {inventory.areas[importer].name}, "
            f"{FIGURES[figure]}). Keep one, or add them up",
        )


def _field(keys: NDArray[np.int64], field: tuple[int, int]) -> NDArray[np.int64]:
    shift, bits = field
    return keys >> shift & (1 << bits) - 1


def _place(report: tuple[int, float, int]) -> tuple[int, int]:
    key, _, row = report
    return int(_field(np.array(key), _TABLE)), row


def _differs_from_previous(values: NDArray[np.int64]) -> NDArray[np.bool_]:
    return np.concatenate(([True], values[1:] != values[:-1]))
