"""Decides where a warehouse's data comes from, and loads it when it has changed."""

from collections.abc import Sequence
from pathlib import Path

from duckdb import DuckDBPyConnection

from krafty_lib.errors import KraftyError
from krafty_lib.fao.sources import Source, SourceRequest
from krafty_lib.pipeline.run import Run
from krafty_lib.warehouse import analyses, fits
from krafty_lib.warehouse.connection import open_for_reading
from krafty_lib.warehouse.load import LoadSummary, load, needs_loading
from krafty_lib.warehouse.lookup import traded_items


def named_source(fao: bool, sample: bool, locations: Sequence[str]) -> SourceRequest | None:
    if fao + sample + bool(locations) > 1:
        raise KraftyError("Give one of --fao, --sample and --source.")
    if locations:
        return SourceRequest("files", tuple(locations))
    return SourceRequest("fao" if fao else "sample") if fao or sample else None


def held_source(con: DuckDBPyConnection) -> SourceRequest | None:
    for kind, places in con.sql(
        "select kind, locations from krafty_internal.current_source"
    ).fetchall():
        return SourceRequest(kind, tuple(places) if kind == "files" else ())
    return None


def source_to_use(con: DuckDBPyConnection, named: SourceRequest | None) -> SourceRequest:
    return named or held_source(con) or SourceRequest("fao")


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
