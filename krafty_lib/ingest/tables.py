"""What the readers of all formats yield: runs of rows from a table, or a table without trade."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import polars as pl

from krafty_lib.errors import KraftyError
from krafty_lib.ingest.columns import Columns
from krafty_lib.ingest.headers import NoHeaderError


@dataclass(frozen=True, eq=False)
class Table:
    name: str
    """As messages show it."""
    default_item: str
    columns: Columns
    expects_decimal_point: bool = True
    """False where "1.234" could as well be over a thousand, as in files with semicolons."""

    def error(self, row: int, cause: object) -> KraftyError:
        return KraftyError(f"{self.name}, row {row}: {cause}.")


@dataclass(frozen=True)
class Rows:
    table: Table
    first_row: int
    """Counted as a spreadsheet does: from 1, with the header and any empty rows."""
    frame: pl.DataFrame
    """Text, but for the amounts, which may be numbers. Columns are named by their position."""
    in_full: Callable[[], "Rows"] | None = None
    """Set if the frame lacks the names and has the codes as numbers, which is quicker to read."""
    n_cells_in_open_end: int | None = None
    """Set if the last row has no line end, so that it may have been cut off."""

    def column(self, position: int) -> pl.Series:
        return self.frame.get_column(str(position))

    def text(self, position: int, row: int) -> str:
        value = self.column(position)[row]
        return "" if value is None else str(value)


@dataclass(frozen=True)
class OtherTable:
    """Notes, a list of codes, or a table of trade whose header wasn't understood."""

    name: str
    refusal: NoHeaderError
    header: Sequence[str] = ()
    rows: Callable[[], Sequence[Sequence[str]]] = list
    """The header and all below it."""


def frame_of(rows: Sequence[Sequence[str]], width: int) -> pl.DataFrame:
    return pl.DataFrame(rows, {str(at): pl.String for at in range(width)}, orient="row")
