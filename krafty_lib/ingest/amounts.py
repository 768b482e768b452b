"""Reads amounts, with whichever decimal mark and grouping of thousands their table uses."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from krafty_lib.ingest.tables import Mask, Rows
from krafty_lib.ingest.vocabulary import no_data

# Far above all world trade, and small enough that exact sums of amounts can't overflow.
MAX_AMOUNT = 1e15

_GROUPING = "[ '\N{RIGHT SINGLE QUOTATION MARK}]"


def _pattern(decimal: str, thousands: str) -> str:
    mark = f"[{thousands}]"
    # The last form is India's: 12,34,567.
    groups = rf"({_GROUPING}\d{{3}})+|({mark}\d{{3}})+|({mark}\d\d)+{mark}\d{{3}}"
    grouped = rf"[1-9]\d{{0,2}}({groups})"
    return rf"^[+-]?((\d+|{grouped})([{decimal}]\d*)?|[{decimal}]\d+)([eE][+-]?\d+)?$"


_PATTERNS = {".": _pattern(".", ","), ",": _pattern(",", ".")}


@dataclass(frozen=True)
class Numbers:
    values: NDArray[np.float64]
    """NaN where a cell is empty or unreadable."""
    is_filled: Mask


class AmountReader:
    """Remembers one table's decimal mark, once a number such as 12,5 or 1,234.5 has shown it."""

    def __init__(self) -> None:
        self._mark: str | None = None

    def read(self, rows: Rows) -> list[Numbers]:
        """One for each column of amounts."""
        trusts_point = self._mark == "." or (not self._mark and rows.table.expects_decimal_point)
        amounts = rows.table.columns.amounts
        columns = [_plain_or_text(rows.column(each.at), trusts_point) for each in amounts]
        texts = [column for column in columns if column.type == pa.string()]
        if not self._mark:
            plain = (np.asarray(column) for column in columns if column.type != pa.string())
            if any((np.modf(values)[0] > 0).any() for values in plain):
                self._mark = "."
            elif texts:
                self._mark = _find_mark(rows, pa.concat_arrays(t.combine_chunks() for t in texts))
        return [self._numbers(column) for column in columns]

    def _numbers(self, column: pa.ChunkedArray) -> Numbers:
        if column.type != pa.string():
            values = np.asarray(column)
            return Numbers(values, ~np.isnan(values))
        mark = self._mark or "."
        readable = pc.if_else(pc.match_substring_regex(column, _PATTERNS[mark]), column, None)
        thousands = "," if mark == "." else "."
        digits = pc.replace_substring_regex(readable, f"[{thousands}]|{_GROUPING}", "")
        values = pc.replace_substring(digits, ",", ".").cast(pa.float64())
        return Numbers(np.asarray(values), np.asarray(column.is_valid()))


def fault_of(text: str, value: float) -> str:
    """Why an amount is refused."""
    if value < 0:
        return "is negative"
    if value > MAX_AMOUNT:
        return f"is above the limit of {MAX_AMOUNT:g}"
    if text.startswith("#"):
        return "is a spreadsheet error"
    return "is not a number written like the table's others"


def _plain_or_text(column: pa.ChunkedArray, trusts_point: bool) -> pa.ChunkedArray:
    """Numbers if all cells are plain ones, and else text; null where there is no data."""
    if column.type != pa.string():
        return column
    if trusts_point and (numbers := _plain(column)) is not None:
        return numbers
    text = pc.utf8_trim(column, ' \t\r\n"\N{NO-BREAK SPACE}')
    text = pc.if_else(pc.is_in(text, pa.array(no_data())), None, text)
    if trusts_point and (numbers := _plain(text)) is not None:
        return numbers
    return pc.utf8_normalize(text, "NFKC")


def _plain(text: pa.ChunkedArray) -> pa.ChunkedArray | None:
    try:
        return text.cast(pa.float64())
    except pa.ArrowInvalid:
        return None


def _find_mark(rows: Rows, text: pa.Array) -> str | None:
    """None if no amount has a mark. `text` is the columns of amounts, end to end."""

    def having(pattern: str) -> Mask:
        return np.asarray(pc.match_substring_regex(text, pattern).fill_null(False))

    point, comma = having(_PATTERNS["."]), having(_PATTERNS[","])
    only_point, only_comma = point & ~comma, comma & ~point
    if only_point.sum() >= max(only_comma.sum(), 1):
        return "."
    if not rows.table.expects_decimal_point:
        in_doubt = None if only_comma.any() else "[.,]"
    elif only_comma.any():
        # Beside a typed "2,5", a program's 1.234 may still have decimals.
        in_doubt = None if (only_comma & having(r"\.")).any() else r"\."
    else:
        in_doubt = ","
    for at in np.flatnonzero(point & comma & having(in_doubt))[:1] if in_doubt else []:
        raise rows.table.error(
            rows.numbers[at % len(rows)],
            f"the amount '{text[at]}' could have decimals or be in the thousands, and no other "
            "amount shows which",
            "Save the amounts without thousands separators, or with two decimals.",
        )
    return "," if only_comma.any() else None
