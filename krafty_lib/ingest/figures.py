"""Turns the rows of any file into validated reports: one country's figure for one flow."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
import polars as pl
from numpy.typing import NDArray

from krafty_lib.fao.names import tidy, whole_number
from krafty_lib.ingest.amounts import AmountReader
from krafty_lib.ingest.archives import Advance, members
from krafty_lib.ingest.delimited import read_delimited
from krafty_lib.ingest.elements import Measure, Side
from krafty_lib.ingest.inventory import Inventory
from krafty_lib.ingest.labels import Cells, LabelError, Labels, numberings_that_fit
from krafty_lib.ingest.prefetch import prefetched
from krafty_lib.ingest.tables import Rows, Table, read_parquet, read_workbook
from krafty_lib.words import fold

# Far above all world trade, and small enough that exact sums of amounts can't overflow.
MAX_AMOUNT = 1e15

_MAX_FOOT_ROWS = 100

# What a label is looked up as, when not as a code or an index.
_UNSEEN, _WRONG, _AGGREGATE = -1, -2, -3

_READERS = {"text": read_delimited, "parquet": read_parquet, "workbook": read_workbook}

Codes = NDArray[np.int32]


@dataclass(frozen=True)
class Reports:
    """Arrays with one element per report, all from one table."""

    table: int
    """An index into the inventory's tables, as `item` is into its items."""
    row: NDArray[np.uint32]
    item: Codes
    year: Codes
    exporter: Codes
    importer: Codes
    side: Codes
    measure: Codes
    amount: NDArray[np.float64]


def read_reports(
    paths: Sequence[Path], inventory: Inventory, advance: Advance
) -> Iterator[Reports]:
    """Every report between two countries. `inventory` gathers names, and counts the rest."""
    reader = None
    with prefetched(_rows_of(paths, advance)) as ahead:
        for rows in ahead:
            if reader is None or reader.table is not rows.table:
                reader = _TableReader(rows.table, inventory)
            yield from reader.read(rows)


def _rows_of(paths: Sequence[Path], advance: Advance) -> Iterator[Rows]:
    for path in paths:
        for member in members(path):
            yield from _READERS[member.format](member, advance)


class _Lookup:
    """Looks up each distinct label of a column once, from the first row that has it."""

    def __init__(self, table: Table, thing: str, find: Callable[[Cells], int]) -> None:
        self._positions = [table.layout.columns[role] for role in table.layout.key(thing)]
        self._find = find
        self._by_text: dict[str, int] = {}
        self._by_number = np.full(2**16, _UNSEEN, np.int32)

    def __call__(self, rows: Rows) -> Codes:
        if not self._positions:
            return np.full(rows.frame.height, self._find(defaultdict(str)), np.int32)
        column, *others = map(rows.column, self._positions)
        for other in others:
            column = _text(column) + "|" + _text(other)
        if column.dtype == pl.UInt16 and not column.has_nulls():
            numbers = column.to_numpy()
            codes = self._by_number.take(numbers)
            unseen = np.flatnonzero(codes == _UNSEEN)
            if not unseen.size:
                return codes
            for number, at in zip(*np.unique(numbers[unseen], return_index=True), strict=True):
                self._by_number[number] = self._try(rows, int(unseen[at]))
            return self._by_number.take(numbers)

        if column.dtype != pl.Categorical or column.has_nulls():
            column = _text(column).cast(pl.Categorical)
        numbers = column.to_physical().to_numpy()
        by_number = np.empty(numbers.max() + 1, np.int32)
        firsts = column.arg_unique()
        for text, at in zip(column.gather(firsts), firsts, strict=True):
            if text not in self._by_text:
                self._by_text[text] = self._try(rows, at)
            by_number[numbers[at]] = self._by_text[text]
        return by_number.take(numbers)

    def refuse_wrong(self, rows: Rows, codes: Codes, is_needed: NDArray[np.bool_]) -> None:
        for at in np.flatnonzero((codes == _WRONG) & is_needed)[:1].tolist():
            try:
                self._find(_cells_by_role(rows, at))
            except LabelError as error:
                raise rows.table.error(rows.first_row + at, error) from None
            raise rows.table.error(rows.first_row + at, "an earlier row has its code but no name")

    def _try(self, rows: Rows, at: int) -> int:
        """A wrong label matters only in a row that has an amount, so a footnote is no error."""
        try:
            return self._find(_cells_by_role(rows, at))
        except LabelError:
            return _WRONG


def _text(column: pl.Series) -> pl.Series:
    return column.cast(pl.String).fill_null("")


def _cells_by_role(rows: Rows, at: int) -> Cells:
    cells = rows.cells(at)
    columns = rows.table.layout.columns.items()
    return defaultdict(str, {role: tidy(cells[i]) for role, i in columns if i < len(cells)})


class _TableReader:
    def __init__(self, table: Table, inventory: Inventory) -> None:
        self.table = table
        self._inventory = inventory
        self._index = inventory.add_table(table)
        self._amounts = AmountReader(table)
        self._labels = labels = Labels(table, inventory.is_release)
        finders: dict[str, Callable[[Cells], int]] = {
            "reporter": partial(self._find_country, "reporter"),
            "partner": partial(self._find_country, "partner"),
            "item": lambda cells: inventory.add_item(labels.item(cells)),
            "element": labels.side,
            "unit": lambda cells: inventory.add_unit(labels.unit(cells)),
        }
        if not table.layout.years:
            finders["year"] = labels.year
        self._lookups = {thing: _Lookup(table, thing, find) for thing, find in finders.items()}

    def read(self, rows: Rows) -> Iterator[Reports]:
        if rows.frame.is_empty():
            return
        if self.table.layout.is_plain and not self._labels.numberings:
            self._find_numbering(rows)
        codes = {thing: lookup(rows) for thing, lookup in self._lookups.items()}
        reporter, partner = codes["reporter"], codes["partner"]
        is_aggregate = (reporter == _AGGREGATE) | (partner == _AGGREGATE)
        is_aggregate[_totals(rows, (reporter == _WRONG) & (partner == _WRONG))] = True
        is_self_trade = (reporter == partner) & (reporter >= 0)
        is_flow = ~(is_aggregate | is_self_trade)

        layout, counts = self.table.layout, self._inventory.counts
        columns = zip(layout.years or [None], layout.amounts, self._amounts.read(rows), strict=True)
        for year, position, (amounts, is_filled) in columns:
            counts["aggregate"] += int(np.count_nonzero(is_filled & is_aggregate))
            counts["self_trade"] += int(np.count_nonzero(is_filled & is_self_trade))
            if year is None:
                counts["empty"] += int(np.count_nonzero(~is_filled & (partner >= 0)))
            else:
                codes["year"] = np.full(rows.frame.height, year, np.int32)
            is_kept = is_filled & is_flow
            for thing, lookup in self._lookups.items():
                lookup.refuse_wrong(rows, codes[thing], is_kept)
            _refuse_wrong_amounts(rows, position, amounts, is_kept)
            if (kept := np.flatnonzero(is_kept)).size:
                chosen = {thing: values.take(kept) for thing, values in codes.items()}
                yield self._reports(kept + rows.first_row, chosen, amounts.take(kept))

    def _reports(
        self, row: NDArray[np.intp], codes: dict[str, Codes], amounts: NDArray[np.float64]
    ) -> Reports:
        units, unit = self._inventory.units, codes["unit"].astype(np.intp)
        measure = np.array([each.measure for each in units], np.int32).take(unit)
        amounts *= np.array([each.times for each in units], np.float64).take(unit)
        if any(each.per != 1 for each in units):
            amounts /= np.array([each.per for each in units], np.float64).take(unit)
        if any(each.measure == Measure.OTHER_QUANTITY for each in units):
            self._note_other_units(row, codes, np.flatnonzero(measure == Measure.OTHER_QUANTITY))
        self._inventory.counts["kept"] += row.size
        is_export = codes["element"] == Side.EXPORTER
        return Reports(
            table=self._index,
            row=row.astype(np.uint32),
            item=codes["item"],
            year=codes["year"],
            exporter=np.where(is_export, codes["reporter"], codes["partner"]),
            importer=np.where(is_export, codes["partner"], codes["reporter"]),
            side=codes["element"],
            measure=measure,
            amount=amounts + 0.0,  # Makes -0 equal to 0 bit for bit.
        )

    def _note_other_units(
        self, row: NDArray[np.intp], codes: dict[str, Codes], others: NDArray[np.intp]
    ) -> None:
        pairs = codes["item"][others].astype(np.int64) << 32 | codes["unit"][others]
        for at in others[np.unique(pairs, return_index=True)[1]].tolist():
            item, unit = int(codes["item"][at]), self._inventory.units[codes["unit"][at]].name
            earlier = self._inventory.other_units.setdefault(item, unit)
            if earlier.casefold() != unit.casefold():
                name = self._inventory.items[item].name
                cause = f"'{name}' is in both '{earlier}' and '{unit}', which can't be added"
                raise self.table.error(int(row[at]), cause)
            self._inventory.other_units[item] = min(earlier, unit)

    def _find_country(self, role: str, cells: Cells) -> int:
        area = self._labels.area(role, cells)
        self._inventory.add_area(area)
        return _AGGREGATE if area.is_aggregate else area.code

    def _find_numbering(self, rows: Rows) -> None:
        columns = self.table.layout.columns
        labels = (
            rows.column(columns[role]).unique().cast(pl.String).drop_nulls()
            for role in ("reporter", "partner")
            if role in columns
        )
        numbers = {whole_number(label.strip()) for column in labels for label in column}
        if found := {number for number in numbers if number is not None}:
            self._labels.numberings = numberings_that_fit(found)


def _totals(rows: Rows, lacks_countries: NDArray[np.bool_]) -> list[int]:
    """The rows at the foot of a table in which a spreadsheet added it up."""
    return [
        at
        for at in np.flatnonzero(lacks_countries)[-_MAX_FOOT_ROWS:].tolist()
        if any(re.match(r"(grand )?total\b", fold(cell)) for cell in rows.cells(at))
    ]


def _refuse_wrong_amounts(
    rows: Rows, position: int, amounts: NDArray[np.float64], is_needed: NDArray[np.bool_]
) -> None:
    is_right = (amounts >= 0) & (amounts <= MAX_AMOUNT)
    for at in np.flatnonzero(is_needed & ~is_right)[:1].tolist():
        if amounts[at] < 0:
            fault = "is negative"
        elif amounts[at] > MAX_AMOUNT:
            fault = f"is above the limit of {MAX_AMOUNT:g}"
        else:
            fault = "is not a number written like the table's others"
        text, header = tidy(rows.cells(at)[position]), rows.table.layout.header[position]
        raise rows.table.error(rows.first_row + at, f"the amount '{text}' under '{header}' {fault}")
