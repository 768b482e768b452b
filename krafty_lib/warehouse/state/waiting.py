"""The release that waits outside a warehouse for `krafty accept`: held whole, or rolled back."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING, Self

from duckdb import DuckDBPyConnection

from krafty_lib.warehouse.state.folder import StateFolder

if TYPE_CHECKING:  # slow to import, and `status` reads no source
    from krafty_lib.ingest.options import ReadingOptions
    from krafty_lib.ingest.sources import Source, SourceKind


@dataclass(frozen=True)
class Release:
    """One version of a source, and how to fetch and read it again."""

    kind: SourceKind
    locations: Sequence[str]
    description: str
    checksum: str
    reading: str | None
    """ReadingOptions as JSON; None reads it as the source was read before."""
    changes: Sequence[str] = ()
    """Why the gate holds it, item by item. A release that was rolled back has none."""

    @classmethod
    def of(cls, source: Source, reading: ReadingOptions | None) -> Self:
        options = reading.to_json() if reading else None
        return cls(source.kind, source.locations, source.description, source.checksum, options)


def loaded_release(con: DuckDBPyConnection) -> Release | None:
    rows = con.execute("""
        select kind, locations, source, checksum, reading_options
        from krafty_internal.current_source
    """).fetchall()
    return Release(*rows[0]) if rows else None


def waiting_release(state: StateFolder) -> Release | None:
    noted = state.read_note("waiting")
    return Release(**noted) if noted else None


def set_waiting(state: StateFolder, release: Release | None) -> None:
    if release != waiting_release(state):
        state.write_note("waiting", release and asdict(release))
