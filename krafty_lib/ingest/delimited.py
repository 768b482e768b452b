"""Reads CSV and its relatives: a small file at once, a large one as a stream of blocks."""

import re
from collections.abc import Iterator, Mapping
from contextlib import closing
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import chain, islice

import polars as pl
from bs4.dammit import UnicodeDammit
from polars.exceptions import ComputeError

from krafty_lib.errors import KraftyError
from krafty_lib.ingest.archives import Advance, Member
from krafty_lib.ingest.columns import Columns
from krafty_lib.ingest.headers import MAX_ROWS_ABOVE_HEADER, NoHeaderError, find_header
from krafty_lib.ingest.options import ReadingOptions
from krafty_lib.ingest.prefetch import prefetched
from krafty_lib.ingest.tables import OtherTable, Rows, Table

# FAO's longest lines, in the wide layout, have about 1,000 bytes.
MAX_LINE_BYTES = 100_000
# A larger file is cut into blocks at its line ends, so its cells can't hold any.
MAX_BYTES_AT_ONCE = 64 * 2**20
# Polars parses smaller blocks more slowly, and larger ones only take memory.
_PIECES_PER_BLOCK = 12

_SEPARATORS = ",;\t|"
# Tried in this order, unless a byte-order mark names UTF-16. Windows-1252 includes Latin-1.
_ENCODINGS = ["utf-8", "windows-1252"]


def read_delimited(
    member: Member, options: ReadingOptions, advance: Advance
) -> Iterator[Rows | OtherTable]:
    with prefetched(_blocks(member.name, member.pieces(advance))) as ahead:
        blocks = _as_utf8(member.name, ahead)
        if b"\r" in (first := next(blocks)):
            first = first.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
        try:
            parser, n_above = _find_table(member, first, options)
        except NoHeaderError as refusal:
            header = chain(*_cells(first.partition(b"\n")[0], ","))
            yield OtherTable(member.name, refusal, list(header), partial(_cells, first, ","))
            return
        rows = parser.in_full(_tidied(first, parser.separator), n_above + 1, n_skipped=n_above)
        for block in blocks:
            yield rows
            rows = parser.by_codes(block, rows.first_row + rows.frame.height)
        yield rows


def read_start(member: Member, n_bytes: int) -> tuple[Rows | OtherTable, bool]:
    """A file's first rows, and whether it goes on."""
    with closing(member.pieces(lambda _: None)) as pieces:
        start = b"".join(islice(pieces, _PIECES_PER_BLOCK))
    lines = start[: start.rfind(b"\n", 0, n_bytes) + 1] if len(start) > n_bytes else start
    cut = replace(member, pieces=lambda _: (piece for piece in [lines]))
    (rows,) = read_delimited(cut, ReadingOptions(), lambda _: None)
    return rows, len(start) > n_bytes


def _blocks(name: str, pieces: Iterator[bytes]) -> Iterator[bytes]:
    """Whole lines, but for the file's last if it has no end."""
    start, size = [], 0
    for piece in pieces:
        start.append(piece)
        if (size := size + len(piece)) > MAX_BYTES_AT_ONCE:
            break
    else:
        yield _within_limit(name, b"".join(start))
        return
    # Once glibc has freed this much at a stroke it reuses blocks, and stops asking for fresh pages.
    bytes(31 * 2**20)
    rest, pieces = b"", chain(start, pieces)
    del start
    while taken := list(islice(pieces, _PIECES_PER_BLOCK)):
        lines, line_end, next_rest = taken.pop().rpartition(b"\n")
        if line_end:
            yield _within_limit(name, b"".join([rest, *taken, lines, line_end]))
        rest = next_rest if line_end else _within_limit(name, b"".join([rest, *taken, next_rest]))
    if rest:
        yield rest


def _within_limit(name: str, data: bytes) -> bytes:
    start = 0
    while start + MAX_LINE_BYTES < len(data):
        window = start, start + MAX_LINE_BYTES + 1
        start = data.rfind(b"\n", *window) + 1 or data.rfind(b"\r", *window) + 1
        if not start:
            raise KraftyError(
                f"{name} has a line longer than the limit of {MAX_LINE_BYTES:,} bytes, "
                "so it is not a table of trade."
            )
    return data


def _as_utf8(name: str, blocks: Iterator[bytes]) -> Iterator[bytes]:
    text = UnicodeDammit(next(blocks), user_encodings=_ENCODINGS)
    encoding = text.original_encoding or "utf-8"
    yield (text.unicode_markup or "").encode()
    try:
        for block in blocks:
            yield block if encoding == "utf-8" else block.decode(encoding).encode()
    except UnicodeError as error:
        raise KraftyError(f"{name} is too large for {encoding}. Save it as UTF-8.") from error


def _find_table(member: Member, data: bytes, options: ReadingOptions) -> tuple["_Parser", int]:
    """The parser for the separator that gives a header, and that header's row."""
    if re.match(rb"\s*<(!doctype|html|\?xml)", data, re.IGNORECASE):
        raise NoHeaderError(member.name, "it is a web page, not a table of trade")
    if re.match(rb'\s*(\[\s*)?\{\s*"', data):
        raise NoHeaderError(member.name, "it is JSON, which isn't read. Save it as CSV")
    lines = [line[0] for line in islice(re.finditer(rb".*\n?", data), MAX_ROWS_ABOVE_HEADER + 1)]
    refusals = []
    for separator in _SEPARATORS:
        rows = _cells(_tidied(b"".join(lines), separator), separator)
        try:
            number, columns = find_header(member.name, rows, options)
        except NoHeaderError as refusal:
            refusals.append(refusal)
            continue
        line = lines[number - 1].rstrip(b"\n ")
        n_unnamed = len(line) - len(line.rstrip(separator.encode()))
        width = max(at for at, name in enumerate(columns.header) if name) + 1 + n_unnamed
        columns = replace(columns, header=columns.header[:width])
        table = Table(member.name, member.stem, columns, expects_decimal_point=separator == ",")
        return _Parser(table, separator, quotes_its_text=line.startswith(b'"')), number
    raise min(refusals, key=lambda refusal: refusal.n_missing)


def _cells(data: bytes, separator: str) -> list[tuple[str, ...]]:
    """The rows above the first whose quotes don't pair up."""
    data = data[: _end_of_sound_rows(data, separator)]
    width = max(line.count(separator.encode()) for line in data.split(b"\n")) + 1
    # A header with a line break in a cell is wider than any of its lines.
    n_columns = 2 * width if b'"' in data else width
    return (
        _parse(data, separator, dict.fromkeys(range(n_columns), pl.String())).fill_null("").rows()
    )


def _tidied(data: bytes, separator: str) -> bytes:
    """Without the spaces that people type around a quoted cell."""
    mark = re.escape(separator).encode()
    # Looking for the quote first is quick, since most files have few.
    if re.search(rb'"(?<= ")', data):
        data = re.sub(rb' (?<![^\n%b] ) *"' % mark, b'"', data)
    return re.sub(rb'" +(?=%b|\n|\Z)' % mark, b'"', data)


def _end_of_sound_rows(data: bytes, separator: str) -> int:
    mark = re.escape(separator).encode()
    cell = rb'(?:"(?:[^"]|"")*+"|[^"\n%b]*+)' % mark
    sound = re.match(rb"(?:%b(?:%b%b)*+\r?(?:\n|\Z))*+" % (cell, mark, cell), data)
    return sound.end() if sound else 0


def _parse(
    data: bytes, separator: str, types: Mapping[int, pl.DataType], n_skipped: int = 0
) -> pl.DataFrame:
    return pl.read_csv(
        data,
        has_header=False,
        separator=separator,
        schema={str(at): types.get(at, pl.String()) for at in range(max(types) + 1)},
        columns=sorted(types),
        skip_rows=n_skipped,
        truncate_ragged_lines=True,
        missing_columns="insert",
        extra_columns="ignore",
        raise_if_empty=False,
    )


@dataclass(frozen=True)
class _Parser:
    table: Table
    separator: str
    quotes_its_text: bool

    def by_codes(self, data: bytes, first_row: int) -> Rows:
        """Where FAO's codes say it all, the names are passed over, which halves the work."""
        in_full = partial(self.in_full, data, first_row)
        if not (self._code_types and data.endswith(b"\n")):
            return in_full()
        try:
            frame = _parse(data, self.separator, self._code_types)
        except ComputeError:  # Something is not a number, which the text will explain.
            return in_full()
        return Rows(self.table, first_row, frame, in_full)

    def in_full(self, data: bytes, first_row: int, n_skipped: int = 0) -> Rows:
        columns, mark = self.table.columns, re.escape(self.separator).encode()
        if self.quotes_its_text and b"NA" in data:  # R quotes Namibia's code, and not its own NA.
            data = re.sub(rb"NA(?<![^\n%b]NA)(?=[\r\n%b]|\Z)" % (mark, mark), b"N/A", data)
        width = len(columns.header)
        types = dict.fromkeys([*columns.parsed, width], pl.String())
        try:
            frame = _parse(data, self.separator, types, n_skipped)
        except ComputeError as error:
            raise self._malformed(data, first_row - n_skipped, error) from error
        surplus = frame.get_column(str(width)).str.strip_chars() != ""
        for at in surplus.arg_true().head(1):
            raise self.table.error(
                first_row + at,
                f"more cells than the header's {width}. Put quotes around any name or number that "
                f"contains '{self.separator}'",
            )
        last_line = re.sub(rb'"[^"]*"', b"", data[data.rfind(b"\n") + 1 :] or b"\n")
        n_cells = None if last_line.isspace() else last_line.count(self.separator.encode()) + 1
        return Rows(self.table, first_row, frame, n_cells_in_open_end=n_cells)

    def _malformed(self, data: bytes, first_row: int, error: ComputeError) -> KraftyError:
        end = _end_of_sound_rows(data, self.separator)
        if end == len(data):
            cause = str(error).splitlines()[0]
            return KraftyError(f"{self.table.name} can't be read ({cause}). Save it as UTF-8 CSV.")
        return self.table.error(
            first_row + re.sub(rb'"[^"]*"', b"", data[:end]).count(b"\n"),
            "a quote is never closed, or the file is cut short. A cell that holds a quote is "
            f'written like "5"" pots", and above {MAX_BYTES_AT_ONCE >> 20} MB no cell may hold a '
            "line break",
        )

    @cached_property
    def _code_types(self) -> dict[int, pl.DataType] | None:
        columns: Columns = self.table.columns
        things = [
            "reporter",
            "partner",
            "item",
            "direction",
            *([] if columns.is_wide else ["year"]),
        ]
        firsts = {next(iter(columns.of(thing)), "") for thing in things}
        has_codes = {"item_fao", "element_code"} <= firsts and not any(
            role.endswith(("_iso", "_name")) for role in firsts
        )
        if not (columns.layout.is_fao and has_codes) or columns.unread or columns.breakdowns:
            return None
        texts = [columns.roles.get("unit"), *(amount.flag for amount in columns.amounts)]
        number = pl.Float64() if self.table.expects_decimal_point else pl.String()
        return (
            {columns.roles[role]: pl.UInt16() for role in firsts}
            | {at: pl.String() for at in texts if at is not None}
            | {amount.at: number for amount in columns.amounts}
        )
