"""Reads amounts, with whichever decimal mark and grouping of thousands their table uses."""

import numpy as np
import polars as pl
from numpy.typing import NDArray

from krafty_lib.ingest.tables import Rows, Table
from krafty_lib.ingest.vocabulary import read_toml, tidy

# Far above all world trade, and small enough that exact sums of amounts can't overflow.
MAX_AMOUNT = 1e15

_GROUPING = r"[\s'\u2019]"


def _pattern(decimal: str, thousands: str) -> str:
    mark = f"[{thousands}]"
    # The last form is India's: 12,34,567.
    groups = rf"({_GROUPING}\d{{3}})+|({mark}\d{{3}})+|({mark}\d\d)+{mark}\d{{3}}"
    grouped = rf"[1-9]\d{{0,2}}({groups})"
    return rf"^[+-]?((\d+|{grouped})([{decimal}]\d*)?|[{decimal}]\d+)([eE][+-]?\d+)?$"


_PATTERNS = {".": _pattern(".", ","), ",": _pattern(",", ".")}


class AmountReader:
    """Remembers one table's decimal mark, once a number such as 12,5 or 1,234.5 has shown it."""

    def __init__(self, table: Table) -> None:
        self._table = table
        self._mark: str | None = None

    def read(self, rows: Rows) -> list[tuple[NDArray[np.float64], NDArray[np.bool_]]]:
        """Each amount column's numbers (NaN if unreadable), and which of its cells are filled."""
        columns = [self._trimmed(rows.column(each.at)) for each in self._table.columns.amounts]
        if not self._mark:
            if any((column % 1 > 0).any() for column in columns if column.dtype != pl.String):
                self._mark = "."
            elif texts := [column for column in columns if column.dtype == pl.String]:
                self._mark = self._find_mark(rows, texts)
        return [
            (self._numbers(column).to_numpy(), column.is_not_null().to_numpy())
            for column in columns
        ]

    def _trimmed(self, column: pl.Series) -> pl.Series:
        """Numbers where the text is plain, and null where it says that there is no data."""
        if column.dtype == pl.String:
            text = column.str.strip_chars()
            text = text.set(text.is_in(read_toml("words")["no_data"]).fill_null(False), None)
            column = text.cast(pl.Float64, strict=False)
            is_plain = column.null_count() == text.null_count()
            mark = self._mark or ("." if self._table.expects_decimal_point else None)
            if not (is_plain and mark == "."):
                return text.str.normalize("NFKC")
        return column.fill_nan(None) if column.is_nan().any() else column

    def _find_mark(self, rows: Rows, columns: list[pl.Series]) -> str | None:
        text = pl.concat(columns)
        point, comma = (text.str.contains(_PATTERNS[mark]).fill_null(False) for mark in ".,")
        only_point, only_comma = text.filter(point & ~comma), text.filter(comma & ~point)
        if only_point.len() >= max(only_comma.len(), 1):
            return "."
        if not self._table.expects_decimal_point:
            in_doubt = None if only_comma.len() else "[.,]"
        elif only_comma.len():
            # Beside a typed "2,5", a program's 1.234 may still have decimals.
            in_doubt = None if only_comma.str.contains(r"\.").any() else r"\."
        else:
            in_doubt = ","
        if not in_doubt:
            return ","
        doubtful = (point & comma & text.str.contains(in_doubt)).arg_true()
        if doubtful.len():
            row = rows.first_row + doubtful[0] % rows.frame.height
            raise self._table.error(
                row,
                f"the amount '{text[doubtful[0]]}' could have decimals or be in the thousands, "
                "and no other amount shows which. Save the amounts without thousands separators "
                "or with two decimals",
            )
        return "," if only_comma.len() else None

    def _numbers(self, column: pl.Series) -> pl.Series:
        if column.dtype != pl.String:
            return column
        mark = self._mark or "."
        thousands = "," if mark == "." else "."
        digits = column.str.replace_all(f"[{thousands}]|{_GROUPING}", "").str.replace(",", ".")
        is_unreadable = ~column.str.contains(_PATTERNS[mark]).fill_null(False)
        return digits.cast(pl.Float64, strict=False).set(is_unreadable, None)


def refuse_wrong_amounts(
    rows: Rows, position: int, amounts: NDArray[np.float64], is_needed: NDArray[np.bool_]
) -> None:
    is_right = (amounts >= 0) & (amounts <= MAX_AMOUNT)
    for at in np.flatnonzero(is_needed & ~is_right)[:1].tolist():
        text, header = tidy(rows.text(position, at)), rows.table.columns.name(position)
        if amounts[at] < 0:
            fault = "is negative"
        elif amounts[at] > MAX_AMOUNT:
            fault = f"is above the limit of {MAX_AMOUNT:g}"
        elif text.startswith("#"):
            fault = "is a spreadsheet error"
        else:
            fault = "is not a number written like the table's others"
        raise rows.table.error(rows.first_row + at, f"the amount '{text}' under '{header}' {fault}")
