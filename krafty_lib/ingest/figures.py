"""Turns the rows of a table into reports: one country's figure for one flow."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray

from krafty_lib.fao.areas import UNSPECIFIED_CODE
from krafty_lib.ingest.amounts import AmountReader, refuse_wrong_amounts
from krafty_lib.ingest.coding import Coder
from krafty_lib.ingest.columns import Amount
from krafty_lib.ingest.country_labels import Choices
from krafty_lib.ingest.endings import refuse_cut_row
from krafty_lib.ingest.inventory import Fate, Inventory
from krafty_lib.ingest.labels import Side
from krafty_lib.ingest.lookup import ABSENT, DROPPED, TOTAL, WRONG, Codes
from krafty_lib.ingest.tables import Rows
from krafty_lib.ingest.units import Measure
from krafty_lib.ingest.unread import refuse_meaningful

Mask = NDArray[np.bool_]


@dataclass(frozen=True)
class Reports:
    """Arrays with one element per report. Items, flags and parts are indices of the inventory's."""

    row: NDArray[np.intp]
    """Counted through all of the source's tables."""
    item: Codes
    year: Codes
    exporter: Codes
    importer: Codes
    side: Codes
    measure: Codes
    amount: NDArray[np.float64]
    flag: Codes | None
    part: Codes | None
    unread: NDArray[np.uint64] | None
    """A hash of the row's cells in the columns that nobody has explained."""


class TableReader:
    def __init__(self, first: Rows, inventory: Inventory, choices: Choices) -> None:
        self.table = first.table
        self._inventory, self._record = inventory, inventory.add_table(first.table)
        self._amounts = AmountReader(first.table)
        self._coder = Coder(first, self._record, inventory, choices)

    def read(self, rows: Rows) -> Iterator[Reports]:
        self._record.n_rows = rows.first_row + rows.frame.height - 1
        rows, codes = self._coder.look_up(rows)
        amounts = self._amounts.read(rows)
        self._record.open_row = refuse_cut_row(rows, codes, [values for values, _ in amounts])
        is_flow = self._flows_among(rows, codes, [is_filled for _, is_filled in amounts])
        unread = self._hash_of_unread(rows)
        columns, coder = self.table.columns, self._coder
        units = {at: lookup(rows) for at, lookup in coder.of_units.items()}
        # A bit for each measure that an earlier column has given the row.
        given = np.zeros(rows.frame.height, np.int32)

        for amount, (values, is_filled) in zip(columns.amounts, amounts, strict=True):
            unit_at = columns.amounts[0].at if columns.is_wide else amount.at
            unit, is_kept = units[unit_at], is_filled & is_flow
            if amount.zero_is_unknown:
                is_kept &= (values != 0) & (unit != ABSENT)
            coder.refuse_wrong(rows, coder.of_units[unit_at], (unit == WRONG) & is_kept)
            if UNSPECIFIED_CODE in self._inventory.areas:
                # FAO's "Unspecified Area" can be a remainder below zero, which is no trade.
                is_kept &= ~((values < 0) & (self._areas(codes["partner"]) == UNSPECIFIED_CODE))
            refuse_wrong_amounts(rows, amount.at, values, is_kept)
            if len(coder.of_units) > 1 and is_kept.any():
                bit = np.where(is_kept, 1 << self._measures().take(unit, mode="clip"), 0)
                is_kept &= given & bit == 0
                given |= bit
            if (kept := np.flatnonzero(is_kept)).size:
                arrays = codes | {"unit": unit}
                if amount.at in coder.of_flags:
                    arrays["flag"] = coder.of_flags[amount.at](rows)
                if kept.size < is_kept.size:
                    arrays = {thing: array.take(kept) for thing, array in arrays.items()}
                yield self._reports(
                    amount,
                    kept + (rows.first_row + self._record.row_offset),
                    arrays,
                    values.take(kept),
                    None if unread is None else unread.take(kept),
                )

    def _flows_among(self, rows: Rows, codes: dict[str, Codes], filled: list[Mask]) -> Mask:
        """The rows of trade between two countries. The others are counted, or refused."""
        reporter, partner, counts = codes["reporter"], codes["partner"], self._inventory.counts
        is_wide = self.table.columns.is_wide
        is_flow = filled[0].copy() if len(filled) == 1 else np.logical_or.reduce(filled)

        def count(fate: Fate, chosen: Mask) -> None:
            for each in filled if is_wide else [is_flow]:
                counts[fate] += int(np.count_nonzero(chosen & is_flow & each))

        def set_aside(fate: Fate, chosen: Mask) -> None:
            count(fate, chosen)
            np.logical_and(is_flow, ~chosen, out=is_flow)

        if not is_wide and not is_flow.all():
            counts["empty"] += int(np.count_nonzero(~is_flow & (partner >= 0) & (reporter >= 0)))
        if any(each.min() < 0 for each in codes.values()):
            set_aside("dropped", (reporter == DROPPED) | (partner == DROPPED))
            set_aside("subflow", codes["side"] == TOTAL)
            set_aside("aggregate", np.logical_or.reduce([c == TOTAL for c in codes.values()]))
            is_wrong = is_flow & np.logical_or.reduce([c == WRONG for c in codes.values()])
            if is_wrong.any():
                set_aside("aggregate", is_wrong & _sums(rows))
            for thing, lookup in self._coder.of_rows.items():
                self._coder.refuse_wrong(rows, lookup, (codes[thing] == WRONG) & is_flow)
            is_flow &= (reporter != WRONG) & (partner != WRONG)
        reporter, partner = self._areas(reporter), self._areas(partner)
        if UNSPECIFIED_CODE in self._inventory.areas:
            set_aside("aggregate", (reporter == UNSPECIFIED_CODE) & (partner == UNSPECIFIED_CODE))
            count("unspecified", (reporter == UNSPECIFIED_CODE) | (partner == UNSPECIFIED_CODE))
        set_aside("self_trade", reporter == partner)
        count("kept", is_flow)
        return is_flow

    def _areas(self, codes: Codes) -> Codes:
        """With each stand-in replaced by what it stands for."""
        if not self._inventory.stand_ins.values:
            return codes
        return self._inventory.area_codes().take(codes, mode="clip")

    def _hash_of_unread(self, rows: Rows) -> NDArray[np.uint64] | None:
        unread = self.table.columns.unread
        filled = [at for at in unread if (rows.column(at).str.strip_chars() != "").any()]
        if not filled:
            return None
        refuse_meaningful(rows, filled)
        self._record.unread = sorted({*self._record.unread, *filled})
        return rows.frame.select(map(str, unread)).fill_null("").hash_rows().to_numpy()

    def _reports(
        self,
        column: Amount,
        row: NDArray[np.intp],
        codes: dict[str, Codes],
        amounts: NDArray[np.float64],
        unread: NDArray[np.uint64] | None,
    ) -> Reports:
        units, unit = self._inventory.units.values, codes["unit"].astype(np.intp)
        measure = self._measures().take(unit)
        amounts = amounts * np.array([each.times for each in units], np.float64).take(unit)
        if any(each.per != 1 for each in units):
            amounts /= np.array([each.per for each in units], np.float64).take(unit)
        amounts += 0.0  # Makes -0 equal to 0 bit for bit.
        if any(each.measure == Measure.OTHER_QUANTITY for each in units):
            others = np.flatnonzero(measure == Measure.OTHER_QUANTITY)
            pairs = codes["item"][others].astype(np.int64) << 32 | unit[others]
            for at in others[np.unique(pairs, return_index=True)[1]].tolist():
                of_item = self._inventory.other_units[int(codes["item"][at])]
                of_item.setdefault(units[unit[at]].name, int(row[at]))
        # Swaps the two countries where the importer reports, without a branch for each row.
        swap = (codes["partner"] - codes["reporter"]) * (codes["side"] == Side.IMPORTER)
        return Reports(
            row=row,
            item=codes["item"],
            year=np.full(row.size, column.year, np.int32) if column.year else codes["year"],
            exporter=codes["reporter"] + swap,
            importer=codes["partner"] - swap,
            side=codes["side"],
            measure=measure,
            amount=amounts,
            flag=codes.get("flag"),
            part=codes.get("part"),
            unread=unread,
        )

    def _measures(self) -> Codes:
        return np.array([unit.measure for unit in self._inventory.units.values], np.int32)


def _sums(rows: Rows) -> Mask:
    """The rows in which a spreadsheet added a table up: they begin "Total", or name no country."""
    columns = rows.table.columns

    def joined(positions: Iterable[int]) -> pl.Expr:
        return pl.concat_str(map(str, positions), separator=" ", ignore_nulls=True)

    countries = joined((columns.of("reporter") | columns.of("partner")).values())
    is_sum = pl.col("0").cast(pl.String).str.contains(r"(?i)^\s*(grand |sub)?total\b") | (
        countries.str.contains(r"^\s*$")
        & joined(columns.roles.values()).str.contains(r"(?i)^\s*$|total\b")
    )
    return rows.frame.select(is_sum.fill_null(False)).to_series().to_numpy()
