"""Where the data comes from, and getting it onto this machine."""

import hashlib
from dataclasses import dataclass, replace
from datetime import date
from pathlib import Path
from typing import Literal

from krafty_lib.errors import KraftyError
from krafty_lib.fao.locations import absolute, checksum_of, identity, is_url, storable
from krafty_lib.fao.sample import SAMPLE_PATH
from krafty_lib.ingest.archives import verify

SourceKind = Literal["fao", "sample", "files"]


@dataclass(frozen=True)
class SourceRequest:
    kind: SourceKind
    locations: tuple[str, ...] = ()
    """Paths or URLs, for the kind "files"."""


@dataclass(frozen=True)
class Source:
    kind: SourceKind
    locations: tuple[str, ...]
    """Absolute, so that they work from any folder, and without passwords or queries."""
    paths: tuple[Path, ...]
    description: str
    checksum: str
    release_date: date | None = None
    is_release: bool = False
    """Whether this is all of a FAO release, be it downloaded by krafty or by hand."""


def obtain(request: SourceRequest) -> Source:
    """The source as it is now, downloaded unless the cache already has it."""
    if request.kind == "sample":
        description = "the bundled sample of FAOSTAT (tonnes, exporters' reports only)"
        return Source("sample", (), (SAMPLE_PATH,), description, checksum_of(SAMPLE_PATH))
    if request.kind == "fao":
        from krafty_lib.fao.service import fetch_release

        bulk = fetch_release(verify)
        return as_release(Source("fao", (), (bulk.path,), "", bulk.checksum), bulk.published_on)
    once_each = {identity(location): location for location in map(absolute, request.locations)}
    return _files(tuple(sorted(once_each.values(), key=identity)))


def _files(locations: tuple[str, ...]) -> Source:
    if not locations:
        raise KraftyError("--source needs at least one file or URL.")
    paths, checksums = zip(*map(_file, locations), strict=True)
    locations = tuple(map(storable, locations))
    if len(paths) > 1:
        names = ", ".join(path.name for path in paths[:3]) + (", ..." if len(paths) > 3 else "")
        checksum = hashlib.sha256("".join(checksums).encode()).hexdigest()
        return Source("files", locations, paths, f"{len(paths)} files ({names})", checksum)
    return Source("files", locations, paths, paths[0].name, checksums[0])


def as_release(source: Source, day: date | None, file_name: str | None = None) -> Source:
    description = "FAOSTAT's Detailed trade matrix" + (f", release of {day}" if day else "")
    if file_name:
        description += f" ({file_name})"
    return replace(source, description=description, release_date=day, is_release=True)


def _file(location: str) -> tuple[Path, str]:
    if not is_url(location):
        return Path(location), checksum_of(Path(location))
    from krafty_lib.fao.service import fetch_file

    file = fetch_file(location, verify)
    return file.path, file.checksum
