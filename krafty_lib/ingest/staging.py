"""Pairs reports into flows in little memory: they wait on disk, in one file per item.

DuckDB's own grouping and sorting would do this too slowly; see docs/benchmarks/load.md.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import numpy as np
import polars as pl
from numpy.typing import NDArray

from krafty_lib.fao.areas import UNSPECIFIED_CODE
from krafty_lib.ingest import records
from krafty_lib.ingest.figures import Reports
from krafty_lib.ingest.inventory import Inventory
from krafty_lib.ingest.labels import YEARS, Side
from krafty_lib.ingest.prefetch import prefetched
from krafty_lib.ingest.records import EXPORTER, FIGURE, FIGURES, FLAG, IMPORTER, YEAR, Figures
from krafty_lib.ingest.repeats import Repeats
from krafty_lib.ingest.units import Measure

# Reports that wait in memory on their way to disk.
_BATCH_SIZE = 2_000_000
# Whole row groups, which DuckDB then compresses and writes only once.
_FLOWS_AT_ONCE = 4 * 122_880

_ROUTE = ["item_code", "year", "exporter_code", "importer_code"]


@dataclass(frozen=True)
class Flows:
    """Rows for `reported_flows`, in its order and without the columns that would be null."""

    between_countries: pl.DataFrame
    unspecified: pl.DataFrame | None = None
    """Those whose exporter or importer is UNSPECIFIED_CODE."""


class Staging:
    def __init__(self, scratch: Path, inventory: Inventory) -> None:
        self._scratch, self._inventory = scratch, inventory
        # Allocated once: fresh memory for every batch costs more than sorting it does.
        self._waiting = np.empty(_BATCH_SIZE, records.RECORD)
        self._waiting_items = np.empty(_BATCH_SIZE, np.uint16)
        self._n_waiting = 0
        self.items: set[int] = set()
        """The inventory's items that have a report."""
        self.repeats = Repeats(inventory)

    def add(self, reports: Reports) -> None:
        if self._n_waiting + reports.row.size > self._waiting.size:
            self.flush()
        if reports.row.size > self._waiting.size:
            self._waiting = np.empty(reports.row.size, records.RECORD)
            self._waiting_items = np.empty(reports.row.size, np.uint16)
        room = slice(self._n_waiting, self._n_waiting + reports.row.size)
        records.pack(reports, self._waiting[room])
        self._waiting_items[room] = reports.item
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

    def flows(self, codes: Mapping[int, int]) -> Iterator[Flows]:
        """In batches, given each item's code."""
        items = sorted(codes, key=codes.__getitem__)
        waiting: list[pl.DataFrame] = []
        n_waiting = 0
        with prefetched(map(self._read_back, items), depth=8) as ahead:
            for item, figures in zip(items, ahead, strict=True):
                waiting.append(self._pair(codes[item], *figures))
                if item in self._inventory.mixed_items:
                    waiting[-1] = waiting[-1].drop(pl.selectors.ends_with("other_quantity"))
                if (n_waiting := n_waiting + waiting[-1].height) >= _FLOWS_AT_ONCE:
                    flows = pl.concat(waiting, how="diagonal")
                    n_waiting %= _FLOWS_AT_ONCE
                    yield self._split(flows[: flows.height - n_waiting])
                    waiting = [flows.tail(n_waiting)]
        if n_waiting:
            yield self._split(pl.concat(waiting, how="diagonal"))

    def _read_back(self, item: int) -> Figures:
        path = self._scratch / str(item)
        staged = np.fromfile(path, records.RECORD)
        path.unlink()
        keys, amounts = records.in_order(staged)
        if not records.differs_from_previous(keys >> FIGURE.shift).all():
            keys, amounts = self.repeats.settle(item, staged)
        if not self._inventory.stand_ins.values:
            return keys, amounts
        # The figures of each stand-in are added to those of the area that it stands for.
        area_codes = self._inventory.area_codes()
        for end in (EXPORTER, IMPORTER):
            codes = end.of(keys)
            keys = keys + (area_codes[codes] - codes << end.shift)
        return records.add_up(keys, amounts)

    def _pair(
        self, code: int, keys: NDArray[np.int64], amounts: NDArray[np.float64]
    ) -> pl.DataFrame:
        """One row per route and year, with a column for each side's figure in each measure."""
        is_new = records.differs_from_previous(keys >> IMPORTER.shift)
        routes, flow, figure = keys[is_new], is_new.cumsum() - 1, FIGURE.of(keys)
        figures = np.full((int(figure.max()) + 1, routes.size), np.nan)
        figures.put(figure * routes.size + flow, amounts)
        route = (np.full(routes.size, code), YEAR.of(routes) + YEARS.start)
        route_columns = zip(_ROUTE, (*route, EXPORTER.of(routes), IMPORTER.of(routes)), strict=True)
        return pl.DataFrame(
            [pl.Series(name, values.astype(np.int32)) for name, values in route_columns]
            + [pl.Series(*each, nan_to_null=True) for each in zip(FIGURES, figures, strict=False)]
            + self._flags(FLAG.of(keys), figure, flow)
        )

    def _flags(
        self, flag: NDArray[np.int64], figure: NDArray[np.int64], flow: NDArray[np.int64]
    ) -> list[pl.Series]:
        """Each side's flag of its quantity, or of its value if it gave no quantity."""
        if not flag.any():
            return []
        measure, side = np.divmod(figure, len(Side))
        flags = np.zeros((len(Side), flow[-1] + 1), np.uint8)
        for each in sorted(Measure, key=lambda each: (each != Measure.VALUE_USD, -each)):
            chosen = np.flatnonzero(measure == each)
            flags[side[chosen], flow[chosen]] = flag[chosen]
        texts = pl.Series([None, *self._inventory.flags.values[1:]], dtype=pl.String)
        return [texts.gather(flags[each]).alias(f"{each.name.lower()}_flag") for each in Side]

    def _split(self, flows: pl.DataFrame) -> Flows:
        flows = flows.rechunk()
        if UNSPECIFIED_CODE not in self._inventory.areas:
            return Flows(flows)
        is_unspecified = pl.any_horizontal(pl.col(_ROUTE[2:]) == UNSPECIFIED_CODE)
        return Flows(flows.filter(~is_unspecified), flows.filter(is_unspecified))
