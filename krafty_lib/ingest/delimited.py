"""Reads CSV and its relatives, as a stream."""

import codecs
import csv
import io
import re
from collections.abc import Iterator
from itertools import chain, islice
from statistics import mode

import numpy as np
import pyarrow as pa
from charset_normalizer import from_bytes
from pyarrow import csv as arrow_csv

from krafty_lib.errors import KraftyError
from krafty_lib.ingest.archives import Advance, Member
from krafty_lib.ingest.headers import N_TOP_ROWS, NoHeaderError
from krafty_lib.ingest.tables import FindHeader, OtherTable, Rows, Table, frame_of, is_blank

# A piece is 1 MB. The first run of rows shows a file's encoding, decimal mark and codes. Later runs
# are shorter, which is quicker.
PIECES_IN_FIRST_RUN = 64
PIECES_PER_RUN = 16

_SEPARATORS = ",;\t|"
# Windows-1252 includes Latin-1.
_ENCODINGS = {"utf_8": "UTF-8", "utf_16": "UTF-16", "cp1252": "Windows-1252"}
# An accented letter as UTF-8 writes it. A file that has one is UTF-8, whatever else it has.
_UTF8_LETTER = re.compile(rb"[\xc3-\xc5][\x80-\xbf]")
_OPEN_QUOTE = (
    "a quote is never closed, or the file is cut short. A cell that holds a quote is written like "
    '"5"" pots"'
)


def read_delimited(
    member: Member, find_header: FindHeader, advance: Advance
) -> Iterator[Rows | OtherTable]:
    encoding, pieces = _as_utf8(member.pieces(advance))
    start = b"".join(islice(pieces, 2))
    text = start.decode("utf-8-sig", "replace")
    refusals = []
    for separator in _SEPARATORS:
        top = _top_rows(text, separator)
        try:
            _refuse_other_formats(member.name, text)
            number, columns = find_header(member.name, [row for _, row in top])
        except NoHeaderError as refusal:
            refusals.append(refusal)
            continue
        table = Table(member.name, member.stem, columns, separator == ",", encoding)
        # Comtrade ends each row, but not its header, with a separator.
        width = max(len(columns.header), mode([len(row) for _, row in top[number:]] or [0]))
        n_lines = top[number - 1][0]
        is_quoted = next(islice(io.StringIO(text, newline=""), n_lines - 1, None)).startswith('"')
        parser = _Parser(table, separator, width, n_lines, quotes_its_text=is_quoted)
        yield from parser.runs(chain([start], pieces))
        return
    closest = min(refusals, key=lambda refusal: refusal.n_missing)
    rest = start + b"".join(islice(pieces, PIECES_PER_RUN))
    lines = io.StringIO(rest.decode("utf-8-sig", "replace"), newline="")
    yield OtherTable(member.name, closest, lambda: csv.reader(lines))


def _as_utf8(pieces: Iterator[bytes]) -> tuple[str, Iterator[bytes]]:
    """The name of the text's encoding, and the text. A stray byte becomes U+FFFD."""
    first = list(islice(pieces, PIECES_IN_FIRST_RUN))
    start, pieces = b"".join(first), chain(first, pieces)
    # The last piece may end within a character.
    match = from_bytes(start.rstrip(bytes(range(128, 256))), cp_isolation=[*_ENCODINGS]).best()
    if match and match.encoding == "utf_8":
        return "UTF-8", pieces
    encoding = match.encoding if match else "cp1252"
    if encoding == "cp1252" and _UTF8_LETTER.search(start):
        encoding = "utf_8"
    return _ENCODINGS[encoding], map(str.encode, codecs.iterdecode(pieces, encoding, "replace"))


def _refuse_other_formats(name: str, text: str) -> None:
    if re.match(r"\s*<(!doctype|html|\?xml)", text, re.IGNORECASE):
        raise NoHeaderError(name, "it is a web page, not a table")
    if re.match(r'\s*(\[\s*)?\{\s*"', text):
        raise NoHeaderError(name, "it is JSON, which isn't read. Save it as CSV")


def _top_rows(text: str, separator: str) -> list[tuple[int, list[str]]]:
    """Each with the number of its last line."""
    lines = io.StringIO(text[: csv.field_size_limit()], newline="")
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    return [(reader.line_num, row) for row in islice(reader, N_TOP_ROWS)]


class _Stream(io.RawIOBase):
    """Pieces of text as a file that can be read."""

    def __init__(self, pieces: Iterator[bytes]) -> None:
        self._pieces = pieces

    def readable(self) -> bool:
        return True

    def read(self, size: int = -1) -> bytes:
        return next(self._pieces, b"")


class _Parser:
    """Arrow parses the rows of the usual width, and hands the others to Python's `csv`."""

    def __init__(
        self, table: Table, separator: str, width: int, n_lines_above: int, *, quotes_its_text: bool
    ) -> None:
        self._table, self._separator, self._width = table, separator, width
        self._n_lines_above, self._quotes_its_text = n_lines_above, quotes_its_text
        self._surplus = range(len(table.columns.header), width)
        self._positions = sorted({*table.columns.parsed, *self._surplus, width - 1})
        self._n_rows = n_lines_above
        self._uneven: dict[int, str] = {}

    def runs(self, pieces: Iterator[bytes]) -> Iterator[Rows]:
        try:
            # Unless a quote is left open, the added line ends make the last row an empty one.
            with self._open(_Stream(chain(pieces, [b"\n\n"]))) as reader:
                batches = list(islice(reader, PIECES_IN_FIRST_RUN))
                while batches:
                    frame, batches = pa.Table.from_batches(batches), list(islice(reader, 1))
                    rows = self._rows(frame, is_last=not batches)
                    if not batches and rows.column(self._width - 1)[-1].as_py():
                        raise self._table.error(self._n_rows, _OPEN_QUOTE)
                    if len(rows):
                        yield rows
                    batches += islice(reader, PIECES_PER_RUN - 1)
        except pa.ArrowInvalid as error:
            is_too_long = "straddl" in str(error)
            cause = f"a row is over 1 MB long, or {_OPEN_QUOTE}" if is_too_long else error
            raise KraftyError(f"{self._table.name} can't be read as UTF-8 CSV: {cause}.") from error

    def _open(self, stream: _Stream) -> arrow_csv.CSVStreamingReader:
        names = [str(at) for at in self._positions]
        return arrow_csv.open_csv(
            stream,
            arrow_csv.ReadOptions(
                column_names=[str(at) for at in range(self._width)],
                skip_rows=self._n_lines_above,
                use_threads=False,
            ),
            arrow_csv.ParseOptions(
                delimiter=self._separator,
                newlines_in_values=True,
                ignore_empty_lines=False,
                invalid_row_handler=self._set_aside,
            ),
            arrow_csv.ConvertOptions(
                include_columns=names,
                column_types=dict.fromkeys(names, pa.string()),
                # R quotes Namibia's code, and not its own NA.
                null_values=["NA"],
                strings_can_be_null=self._quotes_its_text,
                quoted_strings_can_be_null=False,
            ),
        )

    def _set_aside(self, row: arrow_csv.InvalidRow) -> str:
        self._uneven[row.number] = row.text
        return "skip"

    def _rows(self, frame: pa.Table, *, is_last: bool) -> Rows:
        if self._quotes_its_text:
            frame = pa.table([each.fill_null("N/A") for each in frame.columns], frame.schema)
        numbers = np.arange(len(frame) + len(self._uneven)) + self._n_rows + 1
        if self._uneven:
            even = numbers[~np.isin(numbers, list(self._uneven))][: len(frame)]
            # Arrow parses ahead, so some uneven rows may belong to the next run.
            last = np.inf if is_last else even.max(initial=0)
            uneven = [number for number in self._uneven if number < last]
            cells = frame_of([self._cells(number) for number in uneven], self._positions)
            numbers = np.array([*even, *uneven], np.int64)
            frame, numbers = (
                pa.concat_tables([frame, cells]).take(numbers.argsort()),
                np.sort(numbers),
            )
        self._n_rows += len(numbers)
        rows = Rows(self._table, numbers, frame)
        if self._surplus:
            for number in numbers[~is_blank(rows.joined(self._surplus))][:1]:
                raise self._too_many_cells(number)
        return rows

    def _cells(self, number: int) -> list[str]:
        text = self._uneven.pop(number)
        if text.count('"') % 2 or len(text) > csv.field_size_limit():
            raise self._table.error(number, _OPEN_QUOTE)
        lines = io.StringIO(text, newline="")
        row, *more = csv.reader(lines, delimiter=self._separator, skipinitialspace=True)
        if more or "".join(row[len(self._table.columns.header) :]).strip():
            raise self._too_many_cells(number)
        return row

    def _too_many_cells(self, number: int) -> KraftyError:
        return self._table.error(
            number,
            f"more cells than the header's {len(self._table.columns.header)}. Put quotes around "
            f"any name or number that contains '{self._separator}'",
        )
