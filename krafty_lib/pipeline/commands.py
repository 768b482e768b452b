"""The changes to a warehouse that need a few stages, and no flow."""

from pathlib import Path

from krafty_lib.errors import KraftyError
from krafty_lib.ingest.options import ReadingOptions
from krafty_lib.ingest.sources import SourceRequest
from krafty_lib.pipeline.check import check
from krafty_lib.pipeline.fetch import fetch
from krafty_lib.pipeline.gate import describe_holds
from krafty_lib.pipeline.load import conclude, load
from krafty_lib.pipeline.production import conclude_production, fetch_production, load_production
from krafty_lib.pipeline.publish import Run, publish
from krafty_lib.pipeline.reconcile import reconcile
from krafty_lib.pipeline.request import Request
from krafty_lib.warehouse.loading.holds import held_items
from krafty_lib.warehouse.naming import pins
from krafty_lib.warehouse.naming.lookup import analysed_items, find_analysed_item, traded_items
from krafty_lib.warehouse.opening import open_for_reading
from krafty_lib.warehouse.publishing.swap import editing
from krafty_lib.warehouse.results import analyses, fits
from krafty_lib.warehouse.results.changes import delete_changes
from krafty_lib.warehouse.results.routes import drop_routes
from krafty_lib.warehouse.state.folder import StateFolder
from krafty_lib.warehouse.state.waiting import loaded_release, waiting_release


def load_source(db: Path, named: SourceRequest | None, request: Request, wait: float) -> str:
    state = StateFolder(db)
    source = fetch(state, named, wait)
    production = fetch_production(state, request.production, source, wait)
    with state.write_lock():
        with editing(state, wait) as edit:
            loaded = load(edit, source, request)
            if edit.has_begun:
                reconcile(edit.con)
            production = load_production(edit, production, loaded)
            if loaded.has_changed_flows or production.change or edit.is_upgrade:
                publish(edit, Run(loaded.run_id, "load", loaded.is_new_source), check(edit.con))
        conclude(state, source, loaded)
        conclude_production(state, production)
    if troubles := [*([describe_holds(loaded.held)] if loaded.held else []), *production.troubles]:
        raise KraftyError("\n".join(troubles))
    return "\n".join([loaded.summary, *production.news])


def find_acceptable(db: Path) -> tuple[SourceRequest, Request]:
    """The release that is kept out, in whole or in part, and the request that lets it in."""
    with open_for_reading(db) as con:
        release = waiting_release(StateFolder(db)) or (held_items(con) and loaded_release(con))
    if not release:
        raise KraftyError("No release is being held, so there is nothing to accept.")
    reading = ReadingOptions.from_json(release.reading) if release.reading else None
    source = SourceRequest(release.kind, tuple(release.locations))
    return source, Request(reading=reading, accept=release.checksum)


def has_analyses(db: Path) -> bool:
    with open_for_reading(db) as con:
        return bool(analysed_items(con))


def drop_item(db: Path, item: str, wait: float) -> str:
    with open_for_reading(db) as con:
        code = find_analysed_item(con, item)
        name = analysed_items(con)[code]
    state = StateFolder(db)
    with state.write_lock(), editing(state, wait) as edit:
        if edit.is_upgrade:
            reconcile(edit.con)
        con = edit.begin()
        for delete in (delete_changes, fits.delete_fits, drop_routes, analyses.delete_settings):
            delete(con, code)
        # The name of an item that has left the source stays known, since a schedule may give it.
        if code in traded_items(con):
            pins.unpin(con, code)
        publish(edit, Run(analyses.next_run_id(con), "drop", n_items=1), check(con))
    return (
        f"Dropped the analysis of {name}; its flows stay. "
        "The next refresh or `krafty report` removes its pages."
    )
