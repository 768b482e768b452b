"""Runs of rows from a table of any format, and the readers of Parquet files and workbooks."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

import polars as pl

from krafty_lib.errors import KraftyError
from krafty_lib.ingest.archives import Advance, Member
from krafty_lib.ingest.layouts import Layout, NoHeaderError, find_header

if TYPE_CHECKING:
    import fastexcel

POLARS_ERRORS = pl.exceptions.PolarsError, pl.exceptions.PanicException

# Ten times FAO's.
MAX_PARQUET_ROWS = 500_000_000
_ROWS_AT_ONCE = 500_000


@dataclass(frozen=True, eq=False)
class Table:
    name: str
    """As messages show it."""
    default_item: str
    layout: Layout
    expects_decimal_point: bool
    """False where "1.234" could as well be over a thousand, as in files with semicolons."""

    def error(self, row: int, cause: object) -> KraftyError:
        stop = "" if str(cause).endswith("?") else "."
        return KraftyError(f"{self.name}, row {row}: {cause}{stop}")


@dataclass(frozen=True)
class Rows:
    table: Table
    first_row: int
    """Counted as a spreadsheet does: from 1, with the header and any empty rows."""
    frame: pl.DataFrame
    """At least the layout's identifiers and amounts, each named by its position."""
    cells: Callable[[int], Sequence[str]]
    """The text of every cell in one row of the frame."""

    def column(self, position: int) -> pl.Series:
        return self.frame[str(position)]


def read_parquet(member: Member, advance: Advance) -> Iterator[Rows]:
    try:
        scan = pl.scan_parquet(member.whole(advance), glob=False)
        layout = find_header(member.name, [scan.collect_schema().names()]).layout
        table = Table(member.name, member.stem, layout, expects_decimal_point=True)
        n_rows = scan.select(pl.len()).collect().item()
        if n_rows > MAX_PARQUET_ROWS:
            raise KraftyError(f"{member.name} has over {MAX_PARQUET_ROWS:,} rows, the limit.")
        used = pl.selectors.by_index(*layout.columns.values(), *layout.years.values())
        scan = scan.with_columns((used - pl.selectors.numeric()).cast(pl.String))
        for start in range(0, n_rows, _ROWS_AT_ONCE):
            yield _rows(table, start + 1, scan.slice(start, _ROWS_AT_ONCE).collect())
    except POLARS_ERRORS as error:
        cause = str(error).splitlines()[0]
        raise KraftyError(f"{member.name} is not a readable Parquet file ({cause}).") from error


def read_workbook(member: Member, advance: Advance) -> Iterator[Rows]:
    """Every visible sheet that holds trade. Others, such as notes, are passed over."""
    import fastexcel

    refusals, has_trade = [NoHeaderError(member.name)], False
    try:
        book = fastexcel.read_excel(member.whole(advance))
        for name in book.sheet_names:
            sheet = book.load_sheet(name, header_row=None, skip_rows=0, dtypes="string")
            if sheet.visible != "visible":
                continue
            cells = sheet.to_polars().fill_null("")
            title = f"{member.name}, sheet '{name}'"
            try:
                header = find_header(title, cells.iter_rows())
            except NoHeaderError as refusal:
                if refusal.n_missing == 1:  # Likelier a slip than a sheet about something else.
                    raise KraftyError(f"{refusal} A hidden sheet is left out.") from None
                refusals.append(refusal)
                continue
            table = Table(title, member.stem, header.layout, expects_decimal_point=True)
            has_trade = True
            _refuse_error_cells(table, sheet.to_arrow_with_errors()[1])
            yield _rows(table, header.row + 1, cells.slice(header.row))
    except fastexcel.FastExcelError as error:
        cause = str(error).splitlines()[0]
        raise KraftyError(f"{member.name} is not a readable workbook ({cause}).") from error
    if not has_trade:
        raise min(refusals, key=lambda refusal: refusal.n_missing)


def _refuse_error_cells(table: Table, errors: "fastexcel.CellErrors | None") -> None:
    """A cell such as #DIV/0! is read as empty, which would pass for "no trade"."""
    for error in errors.errors if errors else []:
        row, column = error.position
        if column in table.layout.amounts:
            raise table.error(row + 1, "the amount is a spreadsheet error, such as #N/A")


def _rows(table: Table, first_row: int, frame: pl.DataFrame) -> Rows:
    frame.columns = [str(position) for position in range(frame.width)]
    return Rows(table, first_row, frame, partial(_cells, frame))


def _cells(frame: pl.DataFrame, row: int) -> list[str]:
    return ["" if value is None else str(value) for value in frame.row(row)]
