"""Works out which items a refresh has to bring up to date."""

import hashlib
from dataclasses import dataclass, replace

from duckdb import DuckDBPyConnection

from krafty_lib.errors import KraftyError
from krafty_lib.pipeline.request import Request
from krafty_lib.trade.matrix import METHOD_VERSION
from krafty_lib.warehouse.analyses import Analysis, current_inputs, stored_analyses
from krafty_lib.warehouse.definitions import definitions_digest
from krafty_lib.warehouse.lookup import find_item, list_candidates, traded_items

CHICKEN_MEAT = 1058


@dataclass(frozen=True)
class OutdatedItem:
    wanted: Analysis
    previous: Analysis | None
    inputs_digest: str

    @property
    def has_new_choices(self) -> bool:
        """Whether the request, and not just the source, differs from last time."""
        return self.previous is not None and replace(self.previous, years=None) != replace(
            self.wanted, years=None
        )


@dataclass(frozen=True)
class Plan:
    """`named` are the items that were asked for by name, or stand in for a name."""

    outdated: tuple[OutdatedItem, ...]
    named: tuple[int, ...]
    n_item_years: int


def make_plan(con: DuckDBPyConnection, request: Request) -> Plan:
    stored, traded = stored_analyses(con), traded_items(con)
    source_years = _source_years(con, request)
    named = [find_item(con, text, among=traded) for text in request.items]
    if not (named or stored or request.all_items):
        named = [_default_item(traded)]

    wanted = dict(stored)
    for code in named or (stored.keys() | traded.keys() if request.all_items else stored):
        analysis = stored.get(code) or Analysis(code, traded[code], years=())
        wanted[code] = request.applied_to(analysis)

    (checksum,), *_ = con.execute("select checksum from krafty_internal.current_source").fetchall()
    current, outdated = current_inputs(con), []
    for code, analysis in sorted(wanted.items()):
        inputs = repr((analysis, checksum, METHOD_VERSION, definitions_digest()))
        digest = hashlib.sha256(inputs.encode()).hexdigest()
        if current.get(code) != digest:
            outdated.append(OutdatedItem(analysis, stored.get(code), digest))
    n_item_years = sum(len(item.wanted.years or source_years) for item in outdated)
    return Plan(tuple(outdated), tuple(named), n_item_years)


def _source_years(con: DuckDBPyConnection, request: Request) -> set[int]:
    years = {
        year for (year,) in con.sql("select year from krafty_internal.source_years").fetchall()
    }
    if request.years and years.isdisjoint(request.years):
        raise KraftyError(
            f"The source has none of those years; it runs from {min(years)} to {max(years)}."
        )
    return years


def _default_item(traded: dict[int, str]) -> int:
    if CHICKEN_MEAT in traded:
        return CHICKEN_MEAT
    if len(traded) == 1:
        return next(iter(traded))
    raise KraftyError(
        f"The source has {len(traded)} items. Choose with --item, or take --all-items:"
        + list_candidates(traded)
    )
