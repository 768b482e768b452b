"""Reads amounts, with whichever decimal mark and grouping of thousands their table uses."""

import numpy as np
import polars as pl
from numpy.typing import NDArray

from krafty_lib.ingest.tables import Rows, Table

# What R and pandas write in a cell without data, which is most cells of a wide table.
_NO_DATA = ("", "NA", "NaN", "nan")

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
        columns = [self._trimmed(rows.column(at)) for at in self._table.layout.amounts]
        texts = [column for column in columns if column.dtype == pl.String]
        if texts and not self._mark:
            self._mark = self._find_mark(rows, texts)
        elif not self._mark and any((column % 1 > 0).any() for column in columns):
            self._mark = "."
        return [
            (self._numbers(column).to_numpy(), column.is_not_null().to_numpy())
            for column in columns
        ]

    def _trimmed(self, column: pl.Series) -> pl.Series:
        is_wide = bool(self._table.layout.years)
        if column.dtype.is_numeric():
            numbers = column.cast(pl.Float64)
            return numbers.fill_nan(None) if is_wide else numbers
        text = column.cast(pl.String).str.normalize("NFKC").str.strip_chars()
        return text.set(text.is_in(_NO_DATA if is_wide else ("",)).fill_null(False), None)

    def _find_mark(self, rows: Rows, columns: list[pl.Series]) -> str | None:
        text = pl.concat(columns)
        point, comma = (text.str.contains(_PATTERNS[mark]).fill_null(False) for mark in ".,")
        only_point, only_comma = text.filter(point & ~comma), text.filter(comma & ~point)
        if only_point.len() >= max(only_comma.len(), 1):
            return "."
        if not self._table.expects_decimal_point:
            in_doubt = None if only_comma.len() else "[.,]"
        elif only_comma.len():
            # Beside a typed "2,5", a workbook's 1.234 may still be a true number.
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
