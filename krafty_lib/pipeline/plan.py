"""The plan stage: which items a refresh has to bring up to date, and with what settings."""

import hashlib
from dataclasses import dataclass, replace

from duckdb import DuckDBPyConnection

from krafty_lib.errors import KraftyError
from krafty_lib.pipeline.request import Request
from krafty_lib.text.words import counted, fold
from krafty_lib.trade.matrix import METHOD_VERSION
from krafty_lib.warehouse.database.sql_files import sql_digest
from krafty_lib.warehouse.loading.holds import held_items
from krafty_lib.warehouse.naming import pins
from krafty_lib.warehouse.naming.groups import OwnGroups
from krafty_lib.warehouse.naming.lookup import list_candidates, traded_items
from krafty_lib.warehouse.naming.subjects import Subject, find_subjects, known_subjects, remember
from krafty_lib.warehouse.publishing.swap import Edit
from krafty_lib.warehouse.results.analyses import (
    Analysis,
    current_inputs,
    published_members,
    stored_analyses,
)

CHICKEN_MEAT = 1058


@dataclass(frozen=True)
class OutdatedItem:
    subject: Subject
    wanted: Analysis
    previous: Analysis | None
    inputs_digest: str
    is_named: bool

    @property
    def has_new_choices(self) -> bool:
        """Whether the request, and not just the source, differs from last time."""
        return self.previous is not None and self.previous != replace(
            self.wanted, years=self.previous.years
        )


@dataclass(frozen=True)
class Plan:
    """`named` are the items that were asked for by name, or stand in for a name.

    Held and retired items stay as they are. `held` says what changed in each.
    """

    outdated: tuple[OutdatedItem, ...]
    named: tuple[Subject, ...]
    n_current: int
    n_item_years: int
    held: tuple[str, ...]
    retired: tuple[str, ...]

    def describe(self) -> str:
        return f"{counted(len(self.outdated), 'item')} to update, {self.n_current} up to date."


def plan(edit: Edit, request: Request) -> Plan:
    """Opens the draft, if there is anything to do."""
    con, own = edit.con, OwnGroups.parse(request.item_groups, request.country_groups)
    stored, known, years = stored_analyses(con), known_subjects(con, own), _years(con, request)
    chosen = {each.code: each for each in _choose(con, request, own, known, stored)}
    named = chosen if request.items or not (stored or request.all_items) else {}

    source = con.sql("select checksum, reading_options from krafty_internal.current_source")
    made_from = (source.fetchall(), METHOD_VERSION, sql_digest())
    subjects = [chosen.get(code) or known[code] for code in sorted(stored.keys() | chosen.keys())]
    active, held, retired = _sort_out(con, subjects)
    current, outdated = current_inputs(con), []
    for subject in active:
        code = subject.code
        previous = stored.get(code)
        wanted = previous or Analysis(code, subject.name, years=())
        if code in chosen:
            wanted = _with_settings(wanted, request)
        digest = hashlib.sha256(repr((subject, wanted, made_from)).encode()).hexdigest()
        if current.get(code) != digest:
            outdated.append(OutdatedItem(subject, wanted, previous, digest, code in named))
    if outdated:
        pins.pin(edit.begin(), request.items, among=named.values())
    # Merged items share their traders' rows, which can't be written by two batches at once.
    for item in outdated:
        remember(edit.con, item.subject)
    n_current, n_item_years = len(active) - len(outdated), len(outdated) * len(years)
    return Plan(tuple(outdated), tuple(named.values()), n_current, n_item_years, held, retired)


def _sort_out(
    con: DuckDBPyConnection, subjects: list[Subject]
) -> tuple[list[Subject], tuple[str, ...], tuple[str, ...]]:
    """The subjects that can be refreshed, what holds any others back, and the retired's names."""
    holds, made_of, traded = held_items(con), published_members(con), traded_items(con).keys()
    active, retired, in_the_way = [], [], set()
    for subject in subjects:
        if held_members := holds.keys() & {*subject.members, *made_of.get(subject.code, ())}:
            in_the_way |= held_members
        elif traded.isdisjoint(subject.members):
            retired.append(subject.name)
        else:
            active.append(subject)
    held = tuple(change for code, change in holds.items() if code in in_the_way)
    return active, held, tuple(retired)


def _choose(
    con: DuckDBPyConnection,
    request: Request,
    own: OwnGroups,
    known: dict[int, Subject],
    stored: dict[int, Analysis],
) -> list[Subject]:
    """The items that the request's settings are for."""
    if request.items:
        groups = {fold(name) for name, _ in own.items}
        pinned = pins.pinned_items(con, [n for n in request.items if fold(n) not in groups])
        # A schedule may go on naming an item that the source lost and the user then dropped.
        gone = {name for name, code in pinned.items() if code not in known}
        names = [str(pinned.get(name, name)) for name in request.items if name not in gone]
        return find_subjects(con, names, request.merge, own)
    codes = list(known if request.all_items else stored or [_default_item(con)])
    if request.merge:
        plain = [code for code in codes if not known[code].merged]
        return find_subjects(con, list(map(str, plain or codes)), request.merge, own)
    return [known[code] for code in codes]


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


def _years(con: DuckDBPyConnection, request: Request) -> set[int]:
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
