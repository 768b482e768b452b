"""Replaces each label in a table's rows with its code, or its index in the inventory."""

from functools import partial

import numpy as np
import polars as pl
from numpy.typing import NDArray

from krafty_lib.fao.areas import UNSPECIFIED_CODE
from krafty_lib.ingest.columns import Amount
from krafty_lib.ingest.country_labels import Choices, CountryLabels, UnknownCountryError
from krafty_lib.ingest.inventory import Inventory, Part, TableRecord
from krafty_lib.ingest.labels import Labels, period_of, year_of
from krafty_lib.ingest.lookup import ABSENT, DROPPED, TOTAL, WRONG, Cells, Codes, Lookup
from krafty_lib.ingest.tables import Rows
from krafty_lib.words import fold


class Coder:
    """For one table, whose first rows show what its numbers are."""

    def __init__(
        self, first: Rows, record: TableRecord, inventory: Inventory, choices: Choices
    ) -> None:
        self._record, self._inventory = record, inventory
        self._columns = columns = first.table.columns
        self._countries = CountryLabels(first, inventory.options, choices)
        record.systems = self._countries.systems
        self._labels = labels = Labels(
            first.table, inventory.options.unit, inventory.listed_items, inventory.is_release
        )
        self.of_rows = {
            "reporter": Lookup(columns.of("reporter"), partial(self._country, "reporter")),
            "partner": Lookup(columns.of("partner"), partial(self._country, "partner")),
            "item": Lookup(columns.of("item"), self._item),
            "side": Lookup(columns.of("direction"), labels.side),
        }
        if not columns.is_wide:
            self.of_rows["year"] = Lookup(columns.of("year"), self._year)
        self._periods = {role: at for role, at in columns.of("year").items() if role != "year"}
        if splits := self._periods | {str(each.at): each.at for each in columns.breakdowns}:
            self.of_rows["part"] = Lookup(splits, self._part)
        self.of_units = {
            amount.at: Lookup(labels.unit_columns(amount), partial(self._unit, amount))
            for amount in columns.amounts[: 1 if columns.is_wide else None]
        }
        """By the column of amounts. In a wide table the first stands for all."""
        self.of_flags = {
            amount.at: Lookup({"flag": amount.flag}, self._flag)
            for amount in columns.amounts
            if amount.flag is not None
        }

    def look_up(self, rows: Rows) -> tuple[Rows, dict[str, Codes]]:
        """Rows that were read by their codes alone are read in full if any of those is new."""
        if rows.in_full and any(c.has_nulls() for c in rows.frame if c.dtype == pl.UInt16):
            rows = rows.in_full()
        codes = {thing: lookup(rows) for thing, lookup in self.of_rows.items()}
        if rows.in_full and any(each.min() < 0 and WRONG in each for each in codes.values()):
            return self.look_up(rows.in_full())
        return rows, codes

    def refuse_wrong(self, rows: Rows, lookup: Lookup, is_wrong: NDArray[np.bool_]) -> None:
        """Unknown countries are only noted, so that all can be listed at the end."""
        for row, error in lookup.errors(rows, np.flatnonzero(is_wrong)):
            if not isinstance(error, UnknownCountryError):
                raise rows.table.error(rows.first_row + row, error)
            where = f"{rows.table.name}, row {rows.first_row + row}"
            self._inventory.unknown_countries.setdefault(str(error), where)

    def _country(self, side: str, cells: Cells) -> int:
        place = self._countries.place(side, cells)
        if place is None:
            return DROPPED
        if place.area.is_aggregate and place.area.code != UNSPECIFIED_CODE:
            self._inventory.aggregates.add(place.stand_in or place.area.name)
            return TOTAL
        return self._inventory.add_place(place)

    def _item(self, cells: Cells) -> int:
        is_in_full = all(role in cells for role in self._columns.of("item"))
        find = self._labels.product if is_in_full else self._labels.product_numbered
        return self._inventory.add_product(find(cells))

    def _year(self, cells: Cells) -> int:
        year = year_of(cells)
        if self._periods and year != TOTAL:
            self._inventory.months[year].add(period_of(cells).month)
        return year

    def _part(self, cells: Cells) -> int:
        period = period_of(cells)
        values = [
            None if fold(cells[str(each.at)]) in each.totals else cells[str(each.at)]
            for each in self._columns.breakdowns
        ]
        return self._inventory.parts.add(Part(period.month, (period.day, *values)))

    def _unit(self, amount: Amount, cells: Cells) -> int:
        unit = self._labels.unit(amount, cells)
        if unit is None:
            return ABSENT
        self._record.units[amount.at].add(unit.name)
        return self._inventory.units.add(unit)

    def _flag(self, cells: Cells) -> int:
        return self._inventory.flags.add(self._labels.flag(cells))
