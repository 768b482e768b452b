"""Where the data comes from, and getting it onto this machine."""

import hashlib
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import Literal

SAMPLE_PATH = Path(__file__).parent / "data" / "sample.zip"

SourceKind = Literal["fao", "sample", "files"]


@dataclass(frozen=True)
class SourceRequest:
    kind: SourceKind
    locations: tuple[str, ...] = ()


@dataclass(frozen=True)
class Source:
    kind: SourceKind
    locations: tuple[str, ...]
    paths: tuple[Path, ...]
    description: str
    checksum: str
    release_date: date | None


def obtain(request: SourceRequest) -> Source:
    if request.kind != "sample":
        raise NotImplementedError(request.kind)
    checksum = hashlib.sha256(SAMPLE_PATH.read_bytes()).hexdigest()
    description = "the bundled sample of FAOSTAT (tonnes, exporters' reports only)"
    return Source("sample", (), (SAMPLE_PATH,), description, checksum, None)
