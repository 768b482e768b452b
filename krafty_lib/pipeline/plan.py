"""The plan stage: which items a refresh has to bring up to date, and with what settings."""

import hashlib
from dataclasses import dataclass, replace

from duckdb import DuckDBPyConnection

from krafty_lib.errors import KraftyError
from krafty_lib.pipeline.request import Request
from krafty_lib.trade.matrix import METHOD_VERSION
from krafty_lib.warehouse import pins
from krafty_lib.warehouse.analyses import Analysis, current_inputs, stored_analyses
from krafty_lib.warehouse.definitions import definitions_digest
from krafty_lib.warehouse.lookup import list_candidates, traded_items
from krafty_lib.warehouse.subjects import OwnGroups, Subject, find_subjects, known_subjects
from krafty_lib.warehouse.swap import Edit
from krafty_lib.words import counted, fold

CHICKEN_MEAT = 1058


@dataclass(frozen=True)
class OutdatedItem:
    subject: Subject
    wanted: Analysis
    previous: Analysis | None
    inputs_digest: str
    is_named: bool
    may_shrink: bool


@dataclass(frozen=True)
class Plan:
    """`named` are the items that were asked for by name, or stand in for a name."""

    outdated: tuple[OutdatedItem, ...]
    named: tuple[int, ...]
    n_current: int
    n_item_years: int

    def describe(self) -> str:
        return f"{counted(len(self.outdated), 'item')} to update, {self.n_current} up to date."


def plan(edit: Edit, request: Request) -> Plan:
    """Opens the draft, if there is anything to do."""
    planned = _compare(edit.con, request)
    if planned.outdated:
        pins.pin(edit.begin(), request.items, among=planned.named)
    return planned


def _compare(con: DuckDBPyConnection, request: Request) -> Plan:
    own = OwnGroups.parse(request.item_groups, request.country_groups)
    stored, years = stored_analyses(con), _source_years(con, request)
    named = {subject.code: subject for subject in _named_subjects(con, request, own, stored)}
    subjects = known_subjects(con, own) | named

    wanted = dict(stored)
    for code in named or (subjects if request.all_items else stored):
        analysis = stored.get(code) or Analysis(code, subjects[code].name, years=())
        wanted[code] = _with_settings(analysis, request)

    source = con.sql("select checksum, reading_options from krafty_internal.current_source")
    made_from = (source.fetchall(), METHOD_VERSION, definitions_digest())
    current, outdated = current_inputs(con), []
    for code, analysis in sorted(wanted.items()):
        subject = subjects.get(code) or Subject(code, analysis.item, (code,))
        digest = hashlib.sha256(repr((subject, analysis, made_from)).encode()).hexdigest()
        if current.get(code) != digest:
            outdated.append(
                OutdatedItem(
                    subject, analysis, stored.get(code), digest, code in named, request.allow_shrink
                )
            )
    n_current = len(wanted) - len(outdated)
    return Plan(tuple(outdated), tuple(named), n_current, len(outdated) * len(years))


def _named_subjects(
    con: DuckDBPyConnection, request: Request, own: OwnGroups, stored: dict[int, Analysis]
) -> list[Subject]:
    groups, known = {fold(name) for name, _ in own.items}, known_subjects(con, own)
    pinned = pins.pinned_items(con, [text for text in request.items if fold(text) not in groups])
    if request.merge:
        traded = traded_items(con)
        unnamed = traded if request.all_items else [code for code in stored if code in traded]
        items = [str(pinned.get(text, text)) for text in request.items] or list(map(str, unnamed))
        return find_subjects(con, items or [str(_default_item(con))], request.merge, own)
    if not (request.items or request.all_items or stored):
        return [known[_default_item(con)]]
    return [
        known[pinned[text]] if pinned.get(text) in known else find_subjects(con, [text], (), own)[0]
        for text in request.items
    ]


def _with_settings(analysis: Analysis, request: Request) -> Analysis:
    """Years that are asked for add to the item's own, which for a new item are none."""
    recipe, years = analysis.recipe, analysis.years
    if request.years == "all":
        years = None
    elif request.years and years is not None:
        years = tuple(sorted({*years, *request.years}))
    return replace(
        analysis,
        measure=request.measure or analysis.measure,
        reported_by=request.reported_by or analysis.reported_by,
        recipe=replace(
            recipe,
            name=request.recipe or recipe.name,
            k=None if request.k == "auto" else request.k or recipe.k,
            seed=recipe.seed if request.seed is None else request.seed,
        ),
        years=years or None,
    )


def _source_years(con: DuckDBPyConnection, request: Request) -> set[int]:
    years = {
        year for (year,) in con.sql("select year from krafty_internal.source_years").fetchall()
    }
    if isinstance(request.years, tuple) and years.isdisjoint(request.years):
        raise KraftyError(
            f"The source has none of those years; it runs from {min(years)} to {max(years)}."
        )
    return years


def _default_item(con: DuckDBPyConnection) -> int:
    traded = traded_items(con)
    if CHICKEN_MEAT in traded:
        return CHICKEN_MEAT
    if len(traded) == 1:
        return next(iter(traded))
    raise KraftyError(
        f"The source has {len(traded)} items. Choose with --item, or take --all-items:"
        + list_candidates(traded)
    )
