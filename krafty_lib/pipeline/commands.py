"""The changes to a warehouse that need a few stages, and no flow."""

from pathlib import Path

from krafty_lib.ingest.sources import SourceRequest
from krafty_lib.pipeline.check import check
from krafty_lib.pipeline.fetch import fetch
from krafty_lib.pipeline.load import load
from krafty_lib.pipeline.publish import Run, publish
from krafty_lib.pipeline.reconcile import reconcile
from krafty_lib.pipeline.request import Request
from krafty_lib.warehouse import analyses, fits
from krafty_lib.warehouse.changes import delete_changes
from krafty_lib.warehouse.connection import open_for_reading
from krafty_lib.warehouse.lookup import analysed_items, find_analysed_item
from krafty_lib.warehouse.routes import drop_routes
from krafty_lib.warehouse.state import StateFolder
from krafty_lib.warehouse.swap import editing


def load_source(db: Path, named: SourceRequest | None, request: Request, wait: float) -> str:
    state = StateFolder(db)
    source = fetch(state, named, wait)
    with state.write_lock(), editing(state, wait) as edit:
        loaded = load(edit, source, request)
        if edit.has_begun:
            reconcile(edit.con)
            publish(edit, Run(loaded.run_id, "load", loaded.is_new_source), check(edit.con))
    return loaded.summary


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
        publish(edit, Run(analyses.next_run_id(con), "drop", n_items=1), check(con))
    return (
        f"Dropped the analysis of {name}; its flows stay. "
        "The next refresh or `krafty report` removes its pages."
    )
