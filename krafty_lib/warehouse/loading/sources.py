"""Decides whether a source may replace the warehouse's flows, and says what loading it did."""

from dataclasses import dataclass
from datetime import date
from functools import lru_cache

from duckdb import DuckDBPyConnection

from krafty_lib.errors import KraftyError
from krafty_lib.fao.locations import are_same
from krafty_lib.ingest.options import READER_VERSION, ReadingError, ReadingOptions
from krafty_lib.ingest.sources import Source
from krafty_lib.text.words import counted
from krafty_lib.warehouse.loading.holds import held_items


@dataclass(frozen=True)
class LoadSummary:
    aggregates: tuple[str, ...]
    source: str
    n_flows: int
    n_items: int
    first_year: int
    last_year: int
    is_last_year_provisional: bool
    n_self_trade_rows: int
    n_aggregate_rows: int
    n_repeated_rows: int
    n_empty_rows: int
    how_read: list[str]

    def describe(self) -> str:
        years = f"{self.first_year} to " * (self.first_year != self.last_year) + str(self.last_year)
        if self.is_last_year_provisional:
            years += f" ({self.last_year} is provisional)"
        text = (
            f"Loaded {counted(self.n_flows, 'flow')} of {counted(self.n_items, 'item')}, {years}, "
            f"from {self.source}."
        )
        named = ", ".join(self.aggregates[:4]) + ", ..." * (len(self.aggregates) > 4)
        reasons = {
            "of self-trade": self.n_self_trade_rows,
            f"of aggregate areas ({named or 'totals'})": self.n_aggregate_rows,
            "that repeated another": self.n_repeated_rows,
            "without an amount": self.n_empty_rows,
        }
        dropped = [f"{counted(n, 'row')} {reason}" for reason, n in reasons.items() if n]
        if dropped:
            text += f" Dropped {', '.join(dropped)}."
        return "\n".join([text, *self.how_read])


@dataclass(frozen=True)
class _Held:
    kind: str
    locations: list[str]
    description: str
    checksum: str
    is_release: bool
    release_date: date | None
    reading: ReadingOptions | None
    """None if krafty 0.1 read it."""
    reader_version: int

    @property
    def is_outdated(self) -> bool:
        """Since 0.2, all readers have agreed on FAO's release and the sample."""
        is_table = self.kind == "files" and not self.is_release
        return self.reading is None or (is_table and self.reader_version != READER_VERSION)

    def is_version_of(self, source: Source) -> bool:
        return self.is_at(source) or (self.is_release and _identified(source).is_release)

    def is_at(self, source: Source) -> bool:
        return self.kind == source.kind and are_same(self.locations, source.locations)


def is_new_version(con: DuckDBPyConnection, source: Source) -> bool:
    """Whether the source is what the warehouse holds, as it is now."""
    held = _held(con)
    return held is not None and held.is_version_of(source)


def needs_loading(
    con: DuckDBPyConnection, source: Source, *, replace: bool, reading: ReadingOptions | None = None
) -> bool:
    """False if the warehouse holds this source already; an error if it may not be replaced."""
    held = _held(con)
    if held is None:
        return True
    if held.checksum == source.checksum:
        # Reading the same file again would let its held items pass for unchanged.
        is_outdated = held.is_outdated and not held_items(con)
        is_read_alike = not is_outdated and reading in (None, held.reading)
        return not (held.is_at(source) and is_read_alike)
    if replace or held.kind == "sample":
        return True
    source = _identified(source)
    if not held.is_version_of(source):
        raise KraftyError(
            f"The warehouse holds {held.description}, and sources are never blended. To replace "
            f"all of its flows with {source.description}, add --replace. To keep both, name "
            "another warehouse with --db, or give all the files to --source at once."
        )
    if (source.release_date or date.max) < (held.release_date or date.min):
        raise KraftyError(
            f"{source.description} is older than what the warehouse holds, {held.description}. "
            "To go back to it, add --replace."
        )
    return True


def load(
    con: DuckDBPyConnection, source: Source, *, reading: ReadingOptions | None = None
) -> LoadSummary:
    """Replace the flows, and all that describes them, with the source's.

    Without `reading`, a new version of a source is read as the last one was.
    After an error the database may hold neither source, so `con` should be on a private copy.
    """
    from krafty_lib.warehouse.loading.tables import fill_tables

    source, held = _identified(source), _held(con)
    last = held if held and held.is_at(source) else None
    remembered = last.reading if last and not reading else None
    try:
        aggregates = fill_tables(con, source, reading or remembered or ReadingOptions())
    except ReadingError as error:
        if not (remembered and remembered.as_typed() and "--" in error.advice):
            raise
        raise KraftyError(
            f"{error} New options replace the last load's, so repeat those: {remembered.as_typed()}"
        ) from error
    (figures,) = con.execute("""
        select
            source,
            (select count(*) from krafty_internal.reported_flows),
            (select count(distinct item_code) from krafty_internal.reported_flows),
            (select min(year) from krafty_internal.source_years),
            (select max(year) from krafty_internal.source_years),
            (select bool_or(is_provisional) from krafty_internal.source_years),
            n_self_trade_rows, n_aggregate_rows, n_repeated_rows, n_empty_rows, how_read
        from krafty_internal.current_source
    """).fetchall()
    return LoadSummary(aggregates, *figures)


@lru_cache(maxsize=1)
def _identified(source: Source) -> Source:
    # Arrow and NumPy take longer to import than it takes to find that nothing needs loading.
    from krafty_lib.ingest.release import identify

    return identify(source)


def _held(con: DuckDBPyConnection) -> _Held | None:
    rows = con.execute("""
        select
            kind, locations, source, checksum, is_release, release_date, reading_options,
            reader_version
        from krafty_internal.current_source
    """).fetchall()
    if not rows:
        return None
    kind, locations, description, checksum, is_release, day, options, version = rows[0]
    reading = ReadingOptions.from_json(options) if options else None
    return _Held(kind, locations, description, checksum, is_release, day, reading, version)
