"""The load stage: the source's flows into the draft, unless the warehouse has them already."""

from dataclasses import dataclass

from duckdb import DuckDBPyConnection

from krafty_lib.ingest.options import ReadingOptions
from krafty_lib.ingest.sources import Source
from krafty_lib.pipeline.fetch import held_source
from krafty_lib.pipeline.request import Request
from krafty_lib.warehouse import analyses, fits, pins
from krafty_lib.warehouse import load as flows
from krafty_lib.warehouse.changes import delete_changes
from krafty_lib.warehouse.lookup import traded_items
from krafty_lib.warehouse.routes import drop_routes
from krafty_lib.warehouse.subjects import known_subjects, remember
from krafty_lib.warehouse.swap import Edit


@dataclass(frozen=True)
class Loaded:
    """`run_id` is the number that this change will have in `runs`, if it is published."""

    run_id: int
    source: str
    is_new_source: bool
    summary: str


def load(edit: Edit, source: Source, request: Request) -> Loaded:
    run_id = analyses.next_run_id(edit.con)
    # None reads the source as it was read before, which --replace forgets.
    reading = request.reading or (ReadingOptions() if request.replace else None)
    if not flows.needs_loading(edit.con, source, replace=request.replace, reading=reading):
        summary = f"Nothing to load: the warehouse already holds {source.description}."
        return Loaded(run_id, source.description, is_new_source=False, summary=summary)

    con = edit.begin()
    held, is_new_version = held_source(con), flows.is_new_version(con, source)
    leaves_sample = held is not None and held.kind == "sample" and source.kind != "sample"
    if leaves_sample or (request.replace and not is_new_version):
        pins.unpin_all(con)
    else:
        # Only now can the names still be read as they were meant.
        known = known_subjects(con)
        pins.pin(con, request.items, among=[known[code] for code in analyses.stored_analyses(con)])
    loaded = flows.load(con, source, allow_shrink=request.allow_shrink, reading=reading)

    if request.allow_shrink or not is_new_version:
        analyses.allow_shrinking(con)
    if leaves_sample or request.replace:
        _remove_results(con, run_id, of_sample=leaves_sample)
    return Loaded(run_id, source.description, is_new_source=True, summary=loaded.describe())


def _remove_results(con: DuckDBPyConnection, run_id: int, *, of_sample: bool) -> None:
    """Of items that the new source lacks; and all of the sample's, which are worth no history."""
    traded, subjects = traded_items(con).keys(), known_subjects(con)
    for code in analyses.stored_analyses(con):
        is_gone = traded.isdisjoint(subjects[code].members)
        if not (of_sample or is_gone):
            continue
        if of_sample:
            fits.delete_fits(con, code)
        else:
            fits.retire_fits(con, code, run_id)
        delete_changes(con, code)
        drop_routes(con, code)
        if is_gone:
            analyses.delete_settings(con, code)
        else:
            remember(con, subjects[code])
