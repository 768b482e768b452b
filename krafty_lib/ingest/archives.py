"""Finds the tables in a file, and streams packed ones without unpacking them to disk."""

import gzip
import io
import re
import zipfile
import zlib
from collections.abc import Callable, Generator, Iterator
from dataclasses import dataclass
from datetime import date
from functools import partial
from itertools import islice
from pathlib import Path, PurePosixPath
from typing import IO, Literal

from krafty_lib.errors import KraftyError

# FAO's file unpacks to 8.5 GB, 20 times its packed size.
MAX_UNPACKED_BYTES = 50 * 10**9
MAX_EXPANSION = 200
# However well it packs, a file may unpack to this much.
ALWAYS_ALLOWED_BYTES = 256 * 10**6
# Unlike text, a workbook or a packed Parquet file is read whole.
MAX_IN_MEMORY_BYTES = 10**9

# No row of a table may be longer.
PIECE_BYTES = 2**20

_TABLE_SUFFIXES = (".csv", ".tsv", ".txt", ".parquet", ".xlsx")
_NOT_A_TABLE = re.compile(r"(^|/)(__MACOSX/|\.|~\$|(readme|licen[cs]e)[^/]*\.txt$)", re.IGNORECASE)
_DAMAGE = zipfile.BadZipFile, zlib.error, OSError, EOFError

Format = Literal["text", "parquet", "workbook"]
Advance = Callable[[float], None]
Pieces = Generator[bytes, None, None]


@dataclass(frozen=True)
class Member:
    """A file, or a file inside a zip or gzip file."""

    name: str
    """As messages show it."""
    stem: str
    format: Format
    pieces: Callable[[Advance], Pieces]
    """Yields the contents, and tells its argument how many bytes of the file that took."""
    path: Path | None = None
    """Set unless the contents are packed."""
    day: date | None = None
    """When it was last changed, if a zip says so."""

    def whole(self, advance: Advance) -> IO[bytes]:
        """For the formats that can't be read from front to back."""
        if self.path:
            advance(self.path.stat().st_size)
            return self.path.open("rb")
        return io.BytesIO(b"".join(_limited(self.name, self.pieces(advance), MAX_IN_MEMORY_BYTES)))


def members(path: Path) -> list[Member]:
    """The tables in a file. Its first bytes say what it is, since names are often wrong."""
    with path.open("rb") as file:
        start = file.read(512)
    if not start:
        raise KraftyError(f"{path.name} is empty.")
    if start.startswith(b"PK"):
        return _zip_members(path)
    if start.startswith(b"\x1f\x8b"):
        inner = PurePosixPath(re.sub(r"\.gz(ip)?$", "", path.name, flags=re.IGNORECASE))
        return [Member(path.name, inner.stem, _format_named(inner), partial(_gunzip, path))]
    is_workbook = start.startswith(b"\xd0\xcf\x11\xe0")  # .xls
    kind: Format = "parquet" if start.startswith(b"PAR1") else "workbook" if is_workbook else "text"
    return [Member(path.name, path.stem, kind, partial(_read, path), path)]


def verify(path: Path) -> None:
    """Unpack every table, so that a wrong checksum or a missing end shows."""
    for member in members(path):
        for _ in member.pieces(lambda _: None):
            pass


def _zip_members(path: Path) -> list[Member]:
    entries = _entries(path)
    names = {entry.filename for entry in entries}
    is_workbook = bool(names & {"xl/workbook.xml", "xl/workbook.bin", "content.xml"})
    limit = min(_unpacked_limit(path), MAX_IN_MEMORY_BYTES if is_workbook else MAX_UNPACKED_BYTES)
    if sum(entry.file_size for entry in entries) > limit:
        raise _too_large(path.name, limit)
    if is_workbook:
        return [Member(path.name, path.stem, "workbook", partial(_read, path), path)]

    found = []
    # Lists of codes are small, and so come before the data that they name.
    for entry in sorted(entries, key=lambda entry: (entry.file_size, entry.filename)):
        inner = PurePosixPath(entry.filename)
        # FAO's wide zips hold their data a second time, without flags.
        is_twin = "_NOFLAG." in inner.name and str(inner).replace("_NOFLAG.", ".") in names
        is_table = inner.suffix.lower() in _TABLE_SUFFIXES and not _NOT_A_TABLE.search(str(inner))
        if is_table and not is_twin:
            name, pieces = f"{path.name}/{inner}", partial(_unzip, path, entry)
            found.append(Member(name, inner.stem, _format_named(inner), pieces, day=_day(entry)))
    if not found:
        raise KraftyError(f"{path.name} holds no table of trade ({', '.join(_TABLE_SUFFIXES)}).")
    return found


def _entries(path: Path) -> list[zipfile.ZipInfo]:
    try:
        with zipfile.ZipFile(path) as archive:
            return [entry for entry in archive.infolist() if not entry.is_dir()]
    except (zipfile.BadZipFile, NotImplementedError) as error:
        raise _damaged(path, error) from error


def _day(entry: zipfile.ZipInfo) -> date | None:
    year, month, day = entry.date_time[:3]
    # A zip's clock starts in 1980, which is what it shows when it was never set.
    return date(year, month, day) if year > 1980 and month and day else None


def _format_named(name: PurePosixPath) -> Format:
    formats: dict[str, Format] = {".parquet": "parquet", ".xlsx": "workbook"}
    return formats.get(name.suffix.lower(), "text")


def _read(path: Path, advance: Advance) -> Pieces:
    with path.open("rb") as file:
        yield from _pieces(file, file, advance)


def _gunzip(path: Path, advance: Advance) -> Pieces:
    try:
        with path.open("rb") as packed, gzip.open(packed) as file:
            yield from _limited(path.name, _pieces(file, packed, advance), _unpacked_limit(path))
    except _DAMAGE as error:
        raise _damaged(path, error) from error


def _unzip(path: Path, entry: zipfile.ZipInfo, advance: Advance) -> Pieces:
    try:
        with path.open("rb") as packed, zipfile.ZipFile(packed).open(entry.filename) as file:
            yield from _pieces(file, packed, advance)
    except RuntimeError as error:  # It is encrypted, or packed by a method that Python lacks.
        raise KraftyError(f"{path.name} can't be unpacked ({error}). Unzip it first.") from error
    except _DAMAGE as error:
        raise _damaged(path, error) from error


def _pieces(contents: IO[bytes] | gzip.GzipFile, on_disk: IO[bytes], advance: Advance) -> Pieces:
    position = on_disk.tell()
    # `zipfile` unpacks a fifth faster in small reads.
    reads = iter(partial(contents.read, PIECE_BYTES // 8), b"")
    while piece := b"".join(islice(reads, 8)):
        advance(on_disk.tell() - position)
        position = on_disk.tell()
        yield piece


def _unpacked_limit(path: Path) -> int:
    return min(MAX_UNPACKED_BYTES, max(ALWAYS_ALLOWED_BYTES, MAX_EXPANSION * path.stat().st_size))


def _limited(name: str, pieces: Iterator[bytes], limit: int) -> Iterator[bytes]:
    size = 0
    for piece in pieces:
        size += len(piece)
        if size > limit:
            raise _too_large(name, limit)
        yield piece


def _too_large(name: str, limit: int) -> KraftyError:
    return KraftyError(
        f"{name} unpacks to more than {limit / 10**6:,.0f} MB, the limit for a file of its kind "
        "and size. If it really is trade data, unpack it or save it as CSV."
    )


def _damaged(path: Path, cause: object) -> KraftyError:
    return KraftyError(f"{path.name} is damaged or incomplete ({cause}).")
