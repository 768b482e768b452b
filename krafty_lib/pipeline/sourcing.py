"""Decides where a warehouse's data comes from, and loads it when it has changed."""

from collections.abc import Sequence
from pathlib import Path

from duckdb import DuckDBPyConnection

from krafty_lib.errors import KraftyError
from krafty_lib.fao.locations import lacks_its_secrets, storable, without_secrets
from krafty_lib.fao.sources import Source, SourceRequest
from krafty_lib.pipeline.run import Run
from krafty_lib.warehouse import analyses, fits
from krafty_lib.warehouse.connection import open_for_reading
from krafty_lib.warehouse.load import LoadSummary, load, needs_loading
from krafty_lib.warehouse.lookup import traded_items
from krafty_lib.warehouse.state import StateFolder


def named_source(fao: bool, sample: bool, locations: Sequence[str]) -> SourceRequest | None:
    if fao + sample + bool(locations) > 1:
        raise KraftyError("Give one of --fao, --sample and --source.")
    if locations:
        return SourceRequest("files", tuple(locations))
    return SourceRequest("fao" if fao else "sample") if fao or sample else None


def held_source(con: DuckDBPyConnection) -> SourceRequest | None:
    held = con.sql("select kind, locations from krafty_internal.current_source").fetchall()
    return SourceRequest(held[0][0], tuple(held[0][1])) if held else None


def source_to_use(
    con: DuckDBPyConnection, state: StateFolder, named: SourceRequest | None
) -> SourceRequest:
    """A URL's password or token stays beside the warehouse, since warehouses get passed on."""
    secret_urls = state.secret_urls()
    if named:
        if given := {storable(url): url for url in named.locations if storable(url) != url}:
            state.keep_secret_urls(secret_urls | given)
        return named
    held = held_source(con) or SourceRequest("fao")
    locations = tuple(secret_urls.get(location, location) for location in held.locations)
    for url in filter(lacks_its_secrets, locations):
        raise KraftyError(
            f"The warehouse doesn't keep the password or query of {without_secrets(url)}. "
            "Give the whole address to --source."
        )
    return SourceRequest(held.kind, locations)


def refuse_to_schedule_sample(db: Path, named: SourceRequest | None) -> None:
    if named is None and db.exists():
        with open_for_reading(db) as con:
            named = held_source(con)
    if named and named.kind == "sample":
        raise KraftyError(
            "The sample never changes, so a schedule would never publish anything new. "
            "Use `krafty serve --fao`, which replaces it with FAO's releases."
        )


def load_if_changed(
    run: Run, source: Source, *, replace: bool, allow_shrink: bool
) -> LoadSummary | None:
    if not needs_loading(run.edit.con, source, replace=replace):
        return None
    held = held_source(run.edit.con)
    leaves_sample = held is not None and held.kind == "sample" and source.kind != "sample"
    con = run.edit.begin()
    summary = load(con, source, allow_shrink=allow_shrink)
    run.is_new_source = True

    traded = traded_items(con)
    for item_code in analyses.stored_analyses(con):
        if leaves_sample:
            fits.delete_fits(con, item_code)
        if (leaves_sample or replace) and item_code not in traded:
            fits.retire_fits(con, item_code, run.id)
            analyses.delete_settings(con, item_code)
    return summary
