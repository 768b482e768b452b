"""Turns the rows of a table into reports: one country's figure for one flow."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np
import polars as pl
from numpy.typing import NDArray

from krafty_lib.fao.areas import UNSPECIFIED_CODE
from krafty_lib.ingest.amounts import AmountReader, refuse_wrong_amounts
from krafty_lib.ingest.columns import Amount
from krafty_lib.ingest.country_labels import Choices, CountryLabels, UnknownCountryError
from krafty_lib.ingest.endings import refuse_cut_row
from krafty_lib.ingest.inventory import Fate, Inventory, Part
from krafty_lib.ingest.labels import Labels, Side, year_and_month
from krafty_lib.ingest.lookup import ABSENT, DROPPED, TOTAL, WRONG, Cells, Codes, Lookup
from krafty_lib.ingest.tables import Rows
from krafty_lib.ingest.units import Measure
from krafty_lib.ingest.unread import refuse_meaningful
from krafty_lib.words import fold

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
        self.table = table = first.table
        self._inventory, self._record = inventory, inventory.add_table(table)
        self._amounts = AmountReader(table)
        self._countries = CountryLabels(first, inventory.options, choices)
        self._record.systems = self._countries.systems
        self._labels = labels = Labels(
            table, inventory.options.unit, inventory.listed_items, inventory.is_release
        )
        columns = table.columns
        self._lookups = {
            "reporter": Lookup(columns.of("reporter"), partial(self._country, "reporter")),
            "partner": Lookup(columns.of("partner"), partial(self._country, "partner")),
            "item": Lookup(columns.of("item"), self._item),
            "side": Lookup(columns.of("direction"), labels.side),
        }
        if not columns.is_wide:
            self._lookups["year"] = Lookup(columns.of("year"), self._year)
        splits = {role: at for role, at in columns.of("year").items() if role != "year"}
        if splits := splits | {str(each.at): each.at for each in columns.breakdowns}:
            self._lookups["part"] = Lookup(splits, self._part)
        # In a wide table, all years have their row's unit.
        self._units = {
            amount.at: Lookup(labels.unit_columns(amount), partial(self._unit, amount))
            for amount in columns.amounts[: 1 if columns.is_wide else None]
        }
        self._flags = {
            amount.at: Lookup({"flag": amount.flag}, lambda c: inventory.flags.add(labels.flag(c)))
            for amount in columns.amounts
            if amount.flag is not None
        }

    def read(self, rows: Rows) -> Iterator[Reports]:
        self._record.n_rows = rows.first_row + rows.frame.height - 1
        rows, codes = self._look_up(rows)
        amounts = self._amounts.read(rows)
        self._record.open_row = refuse_cut_row(rows, codes, [values for values, _ in amounts])
        is_flow = self._flows_among(rows, codes, [is_filled for _, is_filled in amounts])
        unread = self._hash_of_unread(rows)
        columns = self.table.columns
        units = {at: lookup(rows) for at, lookup in self._units.items()}
        # A bit for each measure that an earlier column has given the row.
        given = np.zeros(rows.frame.height, np.int32)

        for amount, (values, is_filled) in zip(columns.amounts, amounts, strict=True):
            unit_at = columns.amounts[0].at if columns.is_wide else amount.at
            unit, is_kept = units[unit_at], is_filled & is_flow
            if amount.zero_is_unknown:
                is_kept &= (values != 0) & (unit != ABSENT)
            self._refuse_wrong(rows, self._units[unit_at], unit, is_kept)
            if self._inventory.stand_ins.values:
                # FAO's "Unspecified Area" can be a remainder below zero, which is no trade.
                is_kept &= ~((values < 0) & self._lacks_partner(codes))
            refuse_wrong_amounts(rows, amount.at, values, is_kept)
            if len(self._units) > 1 and is_kept.any():
                bit = np.where(is_kept, 1 << self._measures().take(unit, mode="clip"), 0)
                is_kept &= given & bit == 0
                given |= bit
            if (kept := np.flatnonzero(is_kept)).size:
                arrays = codes | {"unit": unit}
                if amount.at in self._flags:
                    arrays["flag"] = self._flags[amount.at](rows)
                chosen = slice(None) if kept.size == is_kept.size else kept
                yield self._reports(
                    amount,
                    kept + (rows.first_row + self._record.row_offset),
                    {thing: array[chosen] for thing, array in arrays.items()},
                    values[chosen],
                    None if unread is None else unread[chosen],
                )

    def _look_up(self, rows: Rows) -> tuple[Rows, dict[str, Codes]]:
        """Rows that were read by their codes alone are read in full if any of those is new."""
        if rows.in_full and any(c.has_nulls() for c in rows.frame if c.dtype == pl.UInt16):
            rows = rows.in_full()
        codes = {thing: lookup(rows) for thing, lookup in self._lookups.items()}
        if rows.in_full and any(each.min() < 0 and WRONG in each for each in codes.values()):
            return self._look_up(rows.in_full())
        return rows, codes

    def _flows_among(self, rows: Rows, codes: dict[str, Codes], filled: list[Mask]) -> Mask:
        """The rows of trade between two countries. The others are counted, or refused."""
        reporter, partner, counts = codes["reporter"], codes["partner"], self._inventory.counts
        is_wide = self.table.columns.is_wide
        is_flow = filled[0].copy() if len(filled) == 1 else np.logical_or.reduce(filled)

        def count(fate: Fate, chosen: Mask) -> None:
            for each in filled if is_wide else [True]:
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
            for thing, lookup in self._lookups.items():
                self._refuse_wrong(rows, lookup, codes[thing], is_flow)
            is_flow &= (reporter != WRONG) & (partner != WRONG)
        if self._inventory.stand_ins.values:
            area_codes = np.array(self._inventory.area_codes())
            reporter, partner = (area_codes.take(c, mode="clip") for c in (reporter, partner))
            set_aside("aggregate", (reporter == UNSPECIFIED_CODE) & (partner == UNSPECIFIED_CODE))
            count("unspecified", (reporter == UNSPECIFIED_CODE) | (partner == UNSPECIFIED_CODE))
        set_aside("self_trade", reporter == partner)
        count("kept", is_flow)
        return is_flow

    def _lacks_partner(self, codes: dict[str, Codes]) -> Mask:
        area_codes = np.array(self._inventory.area_codes())
        return np.equal(area_codes.take(codes["partner"], mode="clip"), UNSPECIFIED_CODE)

    def _refuse_wrong(self, rows: Rows, lookup: Lookup, codes: Codes, is_needed: Mask) -> None:
        """Unknown countries are only noted, so that all can be listed at the end."""
        wrong = np.flatnonzero((codes == WRONG) & is_needed)
        for row, error in lookup.errors(rows, wrong):
            if not isinstance(error, UnknownCountryError):
                raise self.table.error(rows.first_row + row, error)
            where = f"{self.table.name}, row {rows.first_row + row}"
            self._inventory.unknown_countries.setdefault(str(error), where)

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

    def _country(self, side: str, cells: Cells) -> int:
        place = self._countries.place(side, cells)
        if place is None:
            return DROPPED
        if place.area.is_aggregate and place.area.code != UNSPECIFIED_CODE:
            self._inventory.aggregates.add(place.stand_in or place.area.name)
            return TOTAL
        return self._inventory.add_place(place)

    def _item(self, cells: Cells) -> int:
        is_in_full = all(role in cells for role in self.table.columns.of("item"))
        find = self._labels.product if is_in_full else self._labels.product_numbered
        return self._inventory.add_product(find(cells))

    def _year(self, cells: Cells) -> int:
        year, month = year_and_month(cells)
        if "month" in self.table.columns.roles or "period" in self.table.columns.roles:
            self._inventory.months[year].add(month)
        return year

    def _unit(self, amount: Amount, cells: Cells) -> int:
        unit = self._labels.unit(amount, cells)
        if unit is None:
            return ABSENT
        self._record.units[amount.at].add(unit.name)
        return self._inventory.units.add(unit)

    def _part(self, cells: Cells) -> int:
        period = cells["period"]
        dated = cells if period else {"year": "2000", "month": cells["month"], "period": ""}
        values = [
            None if fold(cells[str(each.at)]) in each.totals else cells[str(each.at)]
            for each in self.table.columns.breakdowns
        ]
        day = period if len(period) > len("2023-04") else None
        return self._inventory.parts.add(Part(year_and_month(dated)[1], (day, *values)))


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
