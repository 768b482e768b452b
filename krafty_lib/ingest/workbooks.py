"""Reads the visible sheets of a workbook."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import TYPE_CHECKING

import numpy as np

from krafty_lib.errors import KraftyError
from krafty_lib.ingest.archives import Advance, Member
from krafty_lib.ingest.headers import N_TOP_ROWS, NoHeaderError
from krafty_lib.ingest.tables import FindHeader, OtherTable, Rows, Table, frame_of

if TYPE_CHECKING:
    from python_calamine import CalamineSheet

_ROWS_PER_RUN = 100_000


def read_workbook(
    member: Member, find_header: FindHeader, advance: Advance
) -> Iterator[Rows | OtherTable]:
    from python_calamine import CalamineError, SheetVisibleEnum, load_workbook

    try:
        with member.whole(advance) as file:
            book = load_workbook(file)
        for about in book.sheets_metadata:
            if about.visible == SheetVisibleEnum.Visible:
                sheet = book.get_sheet_by_name(about.name, load_merged_cells=False)
                yield from _read_sheet(member, sheet, find_header)
    except CalamineError as error:
        cause = str(error).splitlines()[0]
        raise KraftyError(f"{member.name} is not a readable workbook ({cause}).") from error


def _read_sheet(
    member: Member, sheet: "CalamineSheet", find_header: FindHeader
) -> Iterator[Rows | OtherTable]:
    name = f"{member.name}, sheet '{sheet.name}'"
    cells: Iterable[Sequence[object]] = (
        sheet.iter_rows(preserve_errors=True) if sheet.height else []
    )
    rows = ([cell if type(cell) is str else _text(cell) for cell in row] for row in cells)
    top = list(islice(rows, N_TOP_ROWS))
    try:
        n_above, columns = find_header(name, top)
    except NoHeaderError as refusal:
        yield OtherTable(name, refusal)
        return
    table = Table(name, member.stem, columns, expects_decimal_point=False)
    below = chain(top[n_above:], rows)
    while batch := list(islice(below, _ROWS_PER_RUN)):
        yield Rows(table, np.arange(len(batch)) + n_above + 1, frame_of(batch, columns.parsed))
        n_above += len(batch)


def _text(cell: object) -> str:
    """An error such as #DIV/0! keeps its text: as an empty cell it would pass for "no trade"."""
    if isinstance(cell, float):
        # A fourth decimal tells the number 1.234 from that text, which could mean 1,234.
        text = repr(cell).removesuffix(".0")
        return f"{text}0" if text[-4:-3] == "." and "e" not in text else text
    return str(getattr(cell, "value", cell))
