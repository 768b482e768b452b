"""The changes to a warehouse that are too small to need a flow."""

from pathlib import Path

from krafty_lib.fao.sources import SourceRequest, obtain
from krafty_lib.pipeline.run import Run
from krafty_lib.pipeline.sourcing import load_if_changed, source_to_use
from krafty_lib.warehouse import analyses, fits
from krafty_lib.warehouse.connection import open_for_reading
from krafty_lib.warehouse.lookup import find_analysed_item
from krafty_lib.warehouse.state import StateFolder
from krafty_lib.warehouse.swap import editing


def load_source(
    db: Path, named: SourceRequest | None, *, replace: bool, allow_shrink: bool, wait: float
) -> str:
    state = StateFolder(db)
    with state.turn(), editing(state, wait) as edit:
        source = obtain(source_to_use(edit.con, state, named))
        run = Run(edit, "load")
        loaded = load_if_changed(run, source, replace=replace, allow_shrink=allow_shrink)
        run.publish_if_changed()
    if loaded:
        return loaded.describe()
    return f"Nothing to load: the warehouse already holds {source.description}."


def drop_item(db: Path, item: str, *, wait: float) -> str:
    with open_for_reading(db) as con:
        analysis = find_analysed_item(con, item)
    state = StateFolder(db)
    with state.turn(), editing(state, wait) as edit:
        run, con = Run(edit, "drop"), edit.begin()
        fits.delete_fits(con, analysis.item_code)
        analyses.delete_settings(con, analysis.item_code)
        run.n_items = 1
        run.publish_if_changed()
    return (
        f"Dropped the analysis of {analysis.item}; its flows stay. "
        "The next refresh or `krafty report` removes its pages."
    )
