"""The production stages: who grew how much. Trade is published whatever goes wrong here."""

from dataclasses import dataclass, replace

from krafty_lib.errors import explain, is_interrupt
from krafty_lib.fao.download import mark_published
from krafty_lib.fao.locations import checksum_of
from krafty_lib.fao.sample import SAMPLE_PRODUCTION_PATH
from krafty_lib.fao.service import PRODUCTION, fetch_release
from krafty_lib.ingest.archives import verify
from krafty_lib.ingest.sources import Source, SourceRequest, obtain
from krafty_lib.pipeline.load import Loaded
from krafty_lib.warehouse.loading import production as stored
from krafty_lib.warehouse.publishing.swap import Edit, hold
from krafty_lib.warehouse.state.folder import StateFolder
from krafty_lib.warehouse.state.secret_urls import with_secrets


@dataclass(frozen=True)
class Production:
    """How far production got. `source` is the one that the warehouse should hold, if any."""

    is_named: bool
    source: Source | None = None
    failure: str | None = None
    change: str | None = None

    @property
    def news(self) -> list[str]:
        return [text for text in (self.change, None if self.is_named else self.failure) if text]

    @property
    def troubles(self) -> list[str]:
        """Only a file that this run was given makes it fail, once trade is published."""
        return [self.failure] if self.failure and self.is_named else []


def fetch_production(
    state: StateFolder, named: str | None, trade: Source, wait: float
) -> Production:
    """`named` is a path, a URL, "fao" or "none"."""
    production = Production(is_named=named not in (None, "fao"))
    try:
        wanted = _named(named) if named else _usual(state, trade, wait)
        return replace(production, source=_obtain(state, wanted) if wanted else None)
    except Exception as error:
        return _failed(production, error)


def load_production(edit: Edit, fetched: Production, loaded: Loaded) -> Production:
    """Put the production into the draft, unless it is there already."""
    source, held = fetched.source, stored.production_source(edit.con)
    if fetched.failure or not (source or held):
        return fetched
    if source is None:
        stored.delete_production(edit.begin())
        return replace(fetched, change="Removed the production figures.")
    # New trade may bring items that a table of one's own has named all along.
    is_outdated = source.kind == "files" and loaded.is_new_source
    if held == stored.ProductionSource.of(source) and not is_outdated:
        return fetched
    try:
        return replace(fetched, change=stored.store_production(edit.begin(), source))
    except Exception as error:
        return _failed(fetched, error)


def conclude_production(state: StateFolder, production: Production) -> None:
    """Call once the warehouse is published, or needed no change."""
    if production.source and not production.failure:
        mark_published(production.source.paths, state.db)


def _named(text: str) -> SourceRequest | None:
    return {"fao": SourceRequest("fao"), "none": None}.get(text, SourceRequest("files", (text,)))


def _usual(state: StateFolder, trade: Source, wait: float) -> SourceRequest | None:
    """Where the warehouse got it before, or else what comes with the trade."""
    held = None
    if state.db.exists():
        with hold(state.db, wait) as con:
            held = stored.production_source(con)
    if held and held.kind != "sample":
        return SourceRequest(held.kind, (held.location,) if held.location else ())
    return None if trade.kind == "files" else SourceRequest(trade.kind)


def _obtain(state: StateFolder, wanted: SourceRequest) -> Source:
    if wanted.kind == "sample":
        path = SAMPLE_PRODUCTION_PATH
        return Source("sample", (), (path,), "the bundled sample of FAOSTAT", checksum_of(path))
    if wanted.kind == "files":
        return obtain(replace(wanted, locations=with_secrets(state, wanted.locations)))
    bulk = fetch_release(verify, PRODUCTION)
    day = bulk.published_on
    name = "FAOSTAT's Crops and livestock products" + (f", release of {day}" if day else "")
    return Source("fao", (), (bulk.path,), name, bulk.checksum, day)


def _failed(production: Production, error: Exception) -> Production:
    if is_interrupt(error):
        raise error
    return replace(
        production, failure=f"Production stays as it was, and trade went ahead. {explain(error)}"
    )
