"""Turns the rows of a table into figures: one country's amount for one flow in one measure."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from krafty_lib.fao.areas import UNSPECIFIED_CODE
from krafty_lib.ingest.amounts import MAX_AMOUNT, AmountReader, Numbers, fault_of
from krafty_lib.ingest.coding import Coder
from krafty_lib.ingest.columns import Amount
from krafty_lib.ingest.country_labels import Choices, UnknownCountryError
from krafty_lib.ingest.directions import Reporter
from krafty_lib.ingest.inventory import Fate, Inventory
from krafty_lib.ingest.lookup import ABSENT, DROPPED, TOTAL, WRONG, Codes, Lookup
from krafty_lib.ingest.options import ReadingError
from krafty_lib.ingest.tables import Mask, Rows, is_blank
from krafty_lib.ingest.units import FigureKind
from krafty_lib.ingest.unread import filled_unread
from krafty_lib.ingest.vocabulary import LabelError

# Rows are counted through all of a source's tables. Items, places, units, flags and parts are
# indices of the inventory's, and `unread` is the text in the columns that nobody has explained.
FIGURES = pa.schema(
    {
        "row": pa.int32(),
        "item": pa.uint16(),
        "year": pa.int16(),
        "exporter": pa.int16(),
        "importer": pa.int16(),
        "figure": pa.int8(),
        "amount": pa.float64(),
        "flag": pa.int8(),
        "reporter_place": pa.int16(),
        "partner_place": pa.int16(),
        "unit": pa.int16(),
        "part": pa.int32(),
        "unread": pa.string(),
    }
)
# What `figure` numbers, which are the stored columns.
FIGURE_NAMES = [
    f"{side.name}_{measure.name}".lower() for measure in FigureKind for side in Reporter
]


class TableReader:
    def __init__(self, first: Rows, inventory: Inventory, choices: Choices) -> None:
        self.table, self._columns = first.table, first.table.columns
        self._inventory, self._record = inventory, inventory.add_table(first.table)
        self._amounts = AmountReader()
        self._coder = Coder(first, inventory, choices)
        self._record.systems = self._coder.systems

    def read(self, rows: Rows) -> Iterator[pa.Table]:
        """A table of FIGURES for each column of amounts, in the order of the items' FAO codes."""
        self._record.n_rows = int(rows.numbers[-1])
        codes = {thing: lookup(rows) for thing, lookup in self._coder.of_rows.items()}
        amounts = dict(zip(self._columns.amounts, self._amounts.read(rows), strict=True))
        units = self._units(rows)
        given = {
            each: _is_given(each, numbers, units[each]) & (codes["direction"] != ABSENT)
            for each, numbers in amounts.items()
        }
        is_flow = self._flows_among(rows, codes, list(given.values()))
        unread = filled_unread(rows.where(is_flow)) if self._columns.unread else []
        self._record.unread = sorted({*self._record.unread, *unread})

        # Of two columns with one measure, such as Comtrade's weight and quantity, the first counts.
        earlier: list[tuple[Amount, Codes, Mask]] = []
        for amount, numbers in amounts.items():
            is_kept = given[amount] & is_flow
            self._drop_wrong_labels(
                rows, codes, self._coder.of_units[amount.at], units[amount], is_kept
            )
            self._drop_wrong_amounts(rows, codes, amount, numbers.values, is_kept)
            if not is_kept.any():
                continue
            if len(amounts) > 1 and not self._columns.is_wide:
                measure = self._inventory.measures().take(units[amount], mode="clip")
                for other, its_measure, was_kept in earlier:
                    if other.reported_by == amount.reported_by:
                        is_kept &= ~(was_kept & (its_measure == measure))
                earlier.append((amount, measure, is_kept))
            more = {"unit": units[amount], "flag": self._coder.of_flags[amount.at](rows)}
            yield self._figures(rows, amount, codes | more, numbers.values, is_kept)

    def _units(self, rows: Rows) -> dict[Amount, Codes]:
        amounts, lookups = self._columns.amounts, self._coder.of_units
        if self._columns.is_wide:  # All of a row's years have one unit.
            self._coder.of_units = dict.fromkeys(lookups, lookups[amounts[0].at])
            return dict.fromkeys(amounts, lookups[amounts[0].at](rows))
        return {each: lookups[each.at](rows) for each in amounts}

    def _flows_among(self, rows: Rows, codes: dict[str, Codes], given: list[Mask]) -> Mask:
        """The rows of trade between two countries. The others are counted, or refused."""
        ends, counts = [codes[side] for side in self._columns.layout.sides], self._inventory.counts
        is_flow: Mask = np.logical_or.reduce(given)

        def count(fate: Fate, chosen: Mask) -> None:
            for each in given if self._columns.is_wide else [is_flow]:
                counts[fate] += int(np.count_nonzero(chosen & is_flow & each))

        def set_aside(fate: Fate, chosen: Mask) -> None:
            count(fate, chosen)
            np.logical_and(is_flow, ~chosen, out=is_flow)

        def any_is(meaning: int, among: list[Codes]) -> Mask:
            return np.asarray(np.logical_or.reduce([each == meaning for each in among]))

        if not self._columns.is_wide:
            is_row = np.logical_and.reduce([each >= 0 for each in (*ends, codes["direction"])])
            counts["empty"] += int(np.count_nonzero(~is_flow & is_row))
        if any(each.min() < 0 for each in codes.values()):
            set_aside("dropped", any_is(DROPPED, ends))
            set_aside("subflow", codes["direction"] == TOTAL)
            set_aside("aggregate", any_is(TOTAL, [*codes.values()]))
            if (is_wrong := is_flow & any_is(WRONG, [*codes.values()])).any():
                set_aside("aggregate", is_wrong & _sums(rows))
            for thing, lookup in self._coder.of_rows.items():
                self._drop_wrong_labels(rows, codes, lookup, codes[thing], is_flow)
        if len(ends) == 2 and is_flow.any():
            reporter, partner = map(self._inventory.area_codes, ends)
            set_aside("aggregate", (reporter == UNSPECIFIED_CODE) & (partner == UNSPECIFIED_CODE))
            count("unspecified", any_is(UNSPECIFIED_CODE, [reporter, partner]))
            set_aside("self_trade", reporter == partner)
        count("kept", is_flow)
        return is_flow

    def _drop_wrong_labels(
        self, rows: Rows, codes: dict[str, Codes], lookup: Lookup, meanings: Codes, is_kept: Mask
    ) -> None:
        if not (is_wrong := is_kept & (meanings == WRONG)).any():
            return
        for number, error in lookup.errors(rows.where(is_wrong)):
            if isinstance(error, UnknownCountryError) and not self._inventory.is_release:
                # All are listed at the end, so that one more run can settle them.
                where = f"{self.table.name}, row {number}"
                self._inventory.unknown_countries.setdefault(error.label, where)
            else:
                self._refuse(codes, is_wrong, self.table.error(number, error, error.advice))
                break
        is_kept &= ~is_wrong

    def _drop_wrong_amounts(
        self,
        rows: Rows,
        codes: dict[str, Codes],
        amount: Amount,
        values: NDArray[np.float64],
        is_kept: Mask,
    ) -> None:
        if not (is_wrong := is_kept & ~((values >= 0) & (values <= MAX_AMOUNT))).any():
            return
        is_kept &= ~is_wrong
        if "partner" in codes:
            # FAO's "Unspecified Area" can be a remainder below zero, which is no trade.
            partner = self._inventory.area_codes(codes["partner"])
            is_wrong &= ~((values < 0) & (partner == UNSPECIFIED_CODE))
        for at in np.flatnonzero(is_wrong)[:1]:
            text, header = str(rows.column(amount.at)[at]).strip(), self._columns.name(amount.at)
            cause = f"the amount '{text}' under '{header}' {fault_of(text, values[at])}"
            self._refuse(codes, is_wrong, self.table.error(rows.numbers[at], cause))

    def _refuse(self, codes: dict[str, Codes], is_wrong: Mask, error: ReadingError) -> None:
        self._inventory.add_oddity(error, codes["item"][is_wrong].tolist())

    def _figures(
        self,
        rows: Rows,
        amount: Amount,
        codes: dict[str, Codes],
        values: NDArray[np.float64],
        is_kept: Mask,
    ) -> pa.Table:
        inventory, kept = self._inventory, np.flatnonzero(is_kept)
        kept = kept.take(inventory.fao_codes(codes["item"].take(kept)).argsort(kind="stable"))
        codes = {thing: each.take(kept) for thing, each in codes.items()}
        row, unit = rows.numbers.take(kept) + self._record.row_offset, codes["unit"]
        measure, side = inventory.measures().take(unit), codes["direction"]
        if amount.reported_by is not None:
            side = np.full_like(side, amount.reported_by)
            try:
                self._coder.refuse_reversed(amount.reported_by)
            except LabelError as error:
                raise self.table.error(rows.numbers[kept.min()], error, error.advice) from error
        self._record.units[amount.at] |= set(np.flatnonzero(np.bincount(unit)).tolist())
        is_other = measure == FigureKind.OTHER_QUANTITY
        inventory.add_other_units(codes["item"][is_other], unit[is_other], row[is_other])

        # Production has one country, which is both of its ends.
        places = codes["reporter"], codes.get("partner", codes["reporter"])
        first, second = map(inventory.area_codes, places)
        is_reversed = (side == Reporter.IMPORTER) & self._columns.by_reporter
        unread = self._columns.unread
        figures = {
            "row": row,
            "item": codes["item"],
            "year": np.full(kept.size, amount.year) if amount.year else codes["year"],
            "exporter": np.where(is_reversed, second, first),
            "importer": np.where(is_reversed, first, second),
            "figure": measure * len(Reporter) + side,
            "amount": inventory.converted(values.take(kept), unit),
            "flag": codes["flag"],
            "reporter_place": places[0],
            "partner_place": places[1],
            "unit": unit,
            "part": codes.get("part", np.zeros_like(unit)),
            "unread": rows.joined(unread).take(kept) if unread else pa.nulls(kept.size),
        }
        return pa.table(figures).cast(FIGURES)


def _is_given(amount: Amount, numbers: Numbers, unit: Codes) -> Mask:
    """A zero needs a unit to be a figure, and in an optional column it is never one."""
    is_void = (numbers.values == 0) & ((unit == WRONG) | amount.is_optional)
    return np.asarray(numbers.is_filled & (unit != ABSENT) & ~is_void)


def _sums(rows: Rows) -> Mask:
    """The rows in which a spreadsheet added a table up: they begin "Total", or name no country."""
    columns = rows.table.columns

    def having(pattern: str, texts: pa.ChunkedArray) -> Mask:
        return np.asarray(pc.match_substring_regex(texts, pattern, ignore_case=True))

    labels = rows.joined(columns.roles.values())
    countries = rows.joined((columns.of("reporter") | columns.of("partner")).values())
    # A product called TOTAL is no sum of the table.
    is_item = 0 in columns.of("item").values() or any(each.at == 0 for each in columns.amounts)
    begins_total = not is_item and having(r"^\s*(grand |sub)?total\b", rows.column(0))
    return begins_total | (is_blank(countries) & (is_blank(labels) | having(r"total\b", labels)))
