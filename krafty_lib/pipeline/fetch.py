"""The fetch stage: which source a warehouse is filled from, and that source on this machine."""

from dataclasses import replace
from pathlib import Path

from duckdb import DuckDBPyConnection

from krafty_lib import defaults
from krafty_lib.errors import KraftyError
from krafty_lib.ingest.sources import Source, SourceRequest, obtain
from krafty_lib.warehouse.database.format import stored_format
from krafty_lib.warehouse.publishing.swap import hold
from krafty_lib.warehouse.state.folder import StateFolder
from krafty_lib.warehouse.state.secret_urls import with_secrets


def fetch(state: StateFolder, named: SourceRequest | None, wait: float) -> Source:
    """The named source, or else the one that the warehouse holds, or else FAO's release."""
    wanted = named or _source_in(state.db, wait) or SourceRequest("fao")
    return obtain(replace(wanted, locations=with_secrets(state, wanted.locations)))


def held_source(con: DuckDBPyConnection) -> SourceRequest | None:
    held = con.sql("select kind, locations from krafty_internal.current_source").fetchall()
    return SourceRequest(held[0][0], tuple(held[0][1])) if held else None


def refuse_to_schedule_sample(db: Path, named: SourceRequest | None) -> None:
    wanted = named or _source_in(db, defaults.WAIT_SECONDS)
    if wanted and wanted.kind == "sample":
        raise KraftyError(
            "The sample never changes, so a schedule would never publish anything new. "
            "Use `krafty serve --fao`, which replaces it with FAO's releases."
        )


def _source_in(db: Path, wait: float) -> SourceRequest | None:
    if not db.exists():
        return None
    with hold(db, wait) as con:
        return held_source(con) if stored_format(con) else None
