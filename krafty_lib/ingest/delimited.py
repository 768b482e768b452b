"""Reads CSV and its relatives as a stream of blocks of whole lines.

Polars parses a block where it can. One that it can't, because of an encoding, a stray space or a
ragged row, goes to the slower and more forgiving `csv` module, which also says which row is wrong.
"""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, islice

import numpy as np
import polars as pl
from bs4.dammit import UnicodeDammit
from numpy.typing import NDArray

from krafty_lib.errors import KraftyError
from krafty_lib.ingest.archives import Advance, Member
from krafty_lib.ingest.layouts import MAX_ROWS_ABOVE_HEADER, Header, NoHeaderError, find_header
from krafty_lib.ingest.prefetch import prefetched
from krafty_lib.ingest.tables import POLARS_ERRORS, Rows, Table

# FAO's longest lines, in the wide layout, have about 1,000 bytes.
MAX_LINE_BYTES = 100_000

_SEPARATORS = ",;\t|"
_LINE_END = re.compile(rb"[\r\n]")
_NUMBERED = ("reporter_fao", "partner_fao", "item_fao", "element_code", "year")


def decode(data: bytes) -> str:
    """UTF-8, UTF-16 with its byte-order mark, or Windows-1252, which includes Latin-1."""
    return UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"]).unicode_markup or ""


def read_delimited(member: Member, advance: Advance) -> Iterator[Rows]:
    with prefetched(_blocks(member.name, member.pieces(advance))) as blocks:
        first_block = next(blocks, b"")
        text = io.StringIO(decode(first_block), newline="")
        separator, header = _find_header(member.name, text)
        table = Table(member.name, member.stem, header.layout, separator == ",")
        # The first line holds any byte-order mark, which later blocks need in order to be decoded.
        first_line = first_block[: _after_line_end(first_block, _first_line_end(first_block))]
        parser = _Parser(table, separator, first_line)

        row = header.row + 1
        below_header = _Block(parser, text.read().encode(), is_utf8=True)
        for block in chain([below_header], (_Block(parser, data) for data in blocks)):
            rows = block.parse(row)
            row += rows.frame.height
            yield rows


def _find_header(name: str, text: io.StringIO) -> tuple[str, Header]:
    """Leaves `text` at the row below the header."""
    if re.match(r"\s*<(!doctype|html|\?xml)", text.read(100), re.IGNORECASE):
        raise KraftyError(f"{name} is a web page, not a table of trade.")
    refusals = []
    for separator in _SEPARATORS:
        text.seek(0)
        lines = islice(iter(text.readline, ""), 2 * MAX_ROWS_ABOVE_HEADER)
        try:
            return separator, find_header(name, _reader(lines, separator, strict=False))
        except NoHeaderError as refusal:
            refusals.append(refusal)
        except csv.Error:
            refusals.append(NoHeaderError(name))
    raise min(refusals, key=lambda refusal: refusal.n_missing)


def _reader(lines: Iterator[str], separator: str, *, strict: bool) -> Iterator[list[str]]:
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)


def _blocks(name: str, pieces: Iterator[bytes]) -> Iterator[bytes]:
    """The last line stays with its block, so that a small file is judged as a whole."""
    block = rest = b""
    for piece in pieces:
        _refuse_long_lines(name, rest + piece[:MAX_LINE_BYTES])
        _refuse_long_lines(name, piece)
        end = _end_of_last_row(rest, piece)
        if end:
            if block:
                yield block
            block, rest = b"".join((rest, memoryview(piece)[:end])), b""
        rest += piece[end:]
    yield block + rest


def _refuse_long_lines(name: str, data: bytes) -> None:
    start = 0
    while start + MAX_LINE_BYTES < len(data):
        window = start, start + MAX_LINE_BYTES + 1
        start = data.rfind(b"\n", *window) + 1 or data.rfind(b"\r", *window) + 1
        if not start:
            raise KraftyError(
                f"{name} has a line longer than the limit of {MAX_LINE_BYTES:,} bytes, "
                "so it is not a table of trade."
            )


def _end_of_last_row(rest: bytes, piece: bytes) -> int:
    """Where to cut `piece`, which continues `rest`, without splitting a quoted cell; else 0."""
    line_end = b"\n" if b"\n" in piece or b"\n" in rest else b"\r"
    last = piece.rfind(line_end, 0, -2)  # The final bytes may be half of a line end.
    if last < 0:
        return 0
    # Counting all quotes would slow the bulk file, whose lines show at a glance that they are rows.
    previous = piece.rfind(line_end, 0, last)
    line = piece[previous + 1 : last]
    if previous >= 0 and re.match(rb'"\w', line) and line.count(b'"') % 2 == 0:
        return last + 1

    at, n_quotes = last, rest.count(b'"') + piece.count(b'"', 0, last)
    while n_quotes % 2 and at >= 0 and last - at < MAX_LINE_BYTES:
        previous = piece.rfind(line_end, 0, at)
        at, n_quotes = previous, n_quotes - piece.count(b'"', previous + 1, at)
    if at < 0 and len(rest) < MAX_LINE_BYTES:
        return 0
    # A quote that stays open for longer than a row can be is a stray one, as in 5" pots.
    return _after_line_end(piece, last if n_quotes % 2 or at < 0 else at, offset=len(rest))


def _first_line_end(data: bytes) -> int:
    match = _LINE_END.search(data)
    return match.start() if match else len(data)


def _after_line_end(data: bytes, at: int, offset: int = 0) -> int:
    """In UTF-16, a line end has a second byte."""
    return at + (2 if (offset + at) % 2 == 0 and data[at + 1 : at + 2] == b"\0" else 1)


@dataclass(frozen=True)
class _Parser:
    table: Table
    separator: str
    first_line: bytes

    @cached_property
    def schema(self) -> dict[str, pl.DataType]:
        """Numbers parse faster than text, and repeated text faster than any text."""
        layout = self.table.layout
        types: dict[int, pl.DataType] = {
            at: pl.UInt16() if role in _NUMBERED else pl.Categorical()
            for role, at in layout.identifiers.items()
        }
        if self.table.expects_decimal_point:
            types |= dict.fromkeys(layout.amounts, pl.Float64())
        return {str(at): types.get(at, pl.String()) for at in range(len(layout.header))}

    def parse(self, data: bytes) -> pl.DataFrame:
        layout = self.table.layout
        # Skipping columns hides surplus cells, which only a file without quotes is likely to have.
        # FAO's files name countries and items beside their codes, in either of two encodings.
        can_skip = data.startswith(b'"') and all(
            role in (*_NUMBERED, "unit") for role in layout.identifiers
        )
        return pl.read_csv(
            data,
            has_header=False,
            separator=self.separator,
            schema=self.schema,
            columns=sorted([*layout.identifiers.values(), *layout.amounts]) if can_skip else None,
            encoding="utf8-lossy" if can_skip else "utf8",
        )


@dataclass(frozen=True)
class _Block:
    parser: _Parser
    data: bytes
    is_utf8: bool = False

    def parse(self, first_row: int) -> Rows:
        # Polars would misread UTF-16, and can panic on a line that is cut short.
        if b"\0" not in self.data[:MAX_LINE_BYTES] and self.data.endswith(b"\n"):
            try:
                frame = self.parser.parse(self.data)
            except POLARS_ERRORS:
                pass
            else:
                return Rows(
                    self.parser.table, first_row, frame, lambda at: self._cells(at, frame.height)
                )
        return self._parse_forgivingly(first_row)

    def _parse_forgivingly(self, first_row: int) -> Rows:
        table = self.parser.table
        width = len(table.layout.header)
        rows: list[list[str]] = []
        try:
            for cells in self._records():
                if len(cells) > width and any(cell.strip() for cell in cells[width:]):
                    raise table.error(
                        first_row + len(rows),
                        f"{len(cells)} cells under a header of {width}. Put quotes around any "
                        f"name or number that contains '{self.parser.separator}'",
                    )
                rows.append(cells + [""] * (width - len(cells)))
        except csv.Error as error:
            cause = f"a quote is never closed, or the file is cut short ({error})"
            raise table.error(first_row + len(rows), cause) from error
        needed = {*table.layout.identifiers.values(), *table.layout.amounts}
        columns = [pl.Series(str(at), [row[at] for row in rows], pl.String) for at in needed]
        return Rows(table, first_row, pl.DataFrame(columns), rows.__getitem__)

    def _records(self) -> Iterator[list[str]]:
        text = self.data.decode() if self.is_utf8 else decode(self.parser.first_line + self.data)
        skipped = 0 if self.is_utf8 else len(decode(self.parser.first_line))
        # A space after a closing quote is harmless, but the strict reader would refuse it.
        separator = re.escape(self.parser.separator)
        text = re.sub(rf'" +(?={separator}|\r|\n|$)', '"', text[skipped:])
        return _reader(io.StringIO(text, newline=""), self.parser.separator, strict=True)

    def _cells(self, at: int, n_rows: int) -> Sequence[str]:
        if len(self._line_starts) != n_rows + 1:  # Some cell holds a line break.
            return self._all_cells[at]
        line = decode(self.data[self._line_starts[at] : self._line_starts[at + 1]])
        return next(_reader(io.StringIO(line, newline=""), self.parser.separator, strict=False), [])

    @cached_property
    def _line_starts(self) -> NDArray[np.intp]:
        line_ends = np.flatnonzero(np.frombuffer(self.data, np.uint8)[:-1] == ord("\n"))
        return np.concatenate(([0], line_ends + 1, [len(self.data)]))

    @cached_property
    def _all_cells(self) -> list[list[str]]:
        return list(self._records())
