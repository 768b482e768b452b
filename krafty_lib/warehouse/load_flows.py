"""Sorts reports into flows in little memory: they wait on disk, in one file per item."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path

import numpy as np
import polars as pl
from numpy.typing import NDArray

from krafty_lib.errors import KraftyError
from krafty_lib.ingest.elements import Measure, Side
from krafty_lib.ingest.figures import Reports
from krafty_lib.ingest.inventory import Inventory

# The stored columns, in the order of a report's `figure`.
FIGURES = [f"{side.name}_{measure.name}".lower() for measure in Measure for side in Side]

# Reports that wait in memory on their way to disk, and flows on their way to DuckDB: 50 MB each.
_BATCH_SIZE = 2_000_000
_FLOWS_AT_ONCE = 500_000

# A key is one integer, because those sort fastest. Its fields, as (shift, bits):
_YEAR, _EXPORTER, _IMPORTER, _FIGURE, _TABLE = (49, 12), (36, 13), (23, 13), (20, 3), (0, 20)
_REPORT = np.dtype([("key", np.int64), ("amount", np.float64), ("row", np.uint32)])

Packed = NDArray[np.void]


class FlowSorter:
    def __init__(self, scratch: Path, inventory: Inventory) -> None:
        self._scratch, self._inventory = scratch, inventory
        # Allocated once: fresh memory for every batch costs more than sorting it does.
        self._waiting = np.empty(_BATCH_SIZE, _REPORT)
        self._waiting_items = np.empty(_BATCH_SIZE, np.uint16)
        self._n_waiting = 0
        self.items: set[int] = set()
        """The inventory's items that have a report."""
        self.n_repeats = 0

    def add(self, reports: Reports) -> None:
        keys = reports.year.astype(np.int64) << _YEAR[0]
        keys |= reports.exporter.astype(np.int64) << _EXPORTER[0]
        keys |= reports.importer.astype(np.int64) << _IMPORTER[0]
        keys |= (reports.measure * len(Side) + reports.side) << _FIGURE[0] | reports.table
        for start in range(0, keys.size, _BATCH_SIZE):
            part = slice(start, start + _BATCH_SIZE)
            if self._n_waiting + keys[part].size > _BATCH_SIZE:
                self.flush()
            room = slice(self._n_waiting, self._n_waiting + keys[part].size)
            self._waiting["key"][room] = keys[part]
            self._waiting["amount"][room] = reports.amount[part]
            self._waiting["row"][room] = reports.row[part]
            self._waiting_items[room] = reports.item[part]
            self._n_waiting = room.stop

    def flush(self) -> None:
        items, self._n_waiting = self._waiting_items[: self._n_waiting], 0
        order = items.argsort(kind="stable")  # A radix sort, for integers of 16 bits.
        ends = np.bincount(items).cumsum().tolist()
        for item, (start, end) in enumerate(pairwise([0, *ends])):
            if start < end:
                with (self._scratch / str(item)).open("ab") as file:
                    file.write(self._waiting.take(order[start:end]).data)
                self.items.add(item)

    def flows(self, codes: dict[int, int]) -> Iterator[pl.DataFrame]:
        """Batches of rows for `reported_flows`, in its order, given each item's code."""
        batch: list[pl.DataFrame] = []
        n_flows = 0
        for item in sorted(codes, key=codes.__getitem__):
            path = self._scratch / str(item)
            packed = np.fromfile(path, _REPORT)
            path.unlink()
            batch.append(self._flows_of(item, codes[item], packed))
            n_flows += batch[-1].height
            if n_flows >= _FLOWS_AT_ONCE:
                yield pl.concat(batch, rechunk=True)
                batch, n_flows = [], 0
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
