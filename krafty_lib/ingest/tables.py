"""What the readers of all formats yield: runs of rows from a table, or a table without trade."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from krafty_lib.ingest.columns import Columns
from krafty_lib.ingest.headers import NoHeaderError
from krafty_lib.ingest.options import ReadingError
from krafty_lib.ingest.vocabulary import tidy

Cells = Mapping[str, str]
"""A row's text by the role of its column; empty for a role that the table lacks."""
Mask = NDArray[np.bool_]
FindHeader = Callable[[str, Sequence[Sequence[str]]], tuple[int, Columns]]
"""From a table's name and its top rows, the number of its header's row and what that says."""


@dataclass(frozen=True, eq=False)
class Table:
    name: str
    """As messages show it."""
    default_item: str
    columns: Columns
    expects_decimal_point: bool = True
    """False where "1.234" could as well be over a thousand, as in files with semicolons."""
    encoding: str | None = None

    def error(self, row: int, cause: object, advice: str = "") -> ReadingError:
        return ReadingError(f"{self.name}, row {row}: {cause}", advice)


@dataclass(frozen=True)
class Rows:
    table: Table
    numbers: NDArray[np.int64]
    """Counted as a spreadsheet does: from 1, with the header and any empty rows."""
    frame: pa.Table
    """Text, but for the amounts, which may be numbers. Columns are named by their position."""

    def __len__(self) -> int:
        return len(self.numbers)

    def column(self, position: int) -> pa.ChunkedArray:
        return self.frame[str(position)]

    def joined(self, positions: Iterable[int]) -> pa.ChunkedArray:
        """One text for each row, equal for rows that agree in these columns."""
        first, *others = map(self.column, positions)
        return pc.binary_join_element_wise(first, *others, "\x1f") if others else first

    def labels(self, positions: Sequence[int]) -> tuple[list[str], NDArray[np.int32]]:
        """The distinct texts of these columns as they are met, and each row's place among them."""
        if not positions:
            return [""], np.zeros(len(self), np.int32)
        encoded = self.joined(positions).dictionary_encode().combine_chunks()
        return encoded.dictionary.to_pylist(), np.asarray(encoded.indices)

    def cells(self, columns: Mapping[str, int], chosen: NDArray[np.intp]) -> list[Cells]:
        texts = {role: self.column(at).take(chosen).to_pylist() for role, at in columns.items()}
        return [
            defaultdict(str, {role: tidy(str(texts[role][at])) for role in columns})
            for at in range(len(chosen))
        ]

    def distinct(self, columns: Mapping[str, int]) -> list[Cells]:
        _, places = self.labels([*columns.values()])
        return self.cells(columns, first_rows(places))

    def where(self, is_chosen: Mask) -> "Rows":
        if is_chosen.all():
            return self
        return replace(self, numbers=self.numbers[is_chosen], frame=self.frame.filter(is_chosen))


@dataclass(frozen=True)
class OtherTable:
    """Notes, a list of codes, or a table of trade whose header wasn't understood."""

    name: str
    refusal: NoHeaderError
    rows: Callable[[], Iterable[Sequence[str]]] = list
    """The header and all below it."""


def frame_of(rows: Sequence[Sequence[str]], positions: Iterable[int]) -> pa.Table:
    """A short row's last cells are empty."""
    cells = {str(at): [row[at] if at < len(row) else "" for row in rows] for at in positions}
    return pa.table(cells, pa.schema(dict.fromkeys(cells, pa.string())))


def first_rows(places: NDArray[np.int32]) -> NDArray[np.intp]:
    """Where each of `Rows.labels` first occurs, which is where the highest place so far rises."""
    return np.flatnonzero(np.diff(np.maximum.accumulate(places), prepend=-1))


def is_blank(texts: pa.ChunkedArray) -> Mask:
    return np.asarray(pc.match_substring_regex(texts, r"^[\s\x1f]*$"))
