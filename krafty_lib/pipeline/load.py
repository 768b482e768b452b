"""The load stage: the source's flows into the draft and past the gate, unless it has them."""

from dataclasses import dataclass, replace
from typing import Literal

from duckdb import DuckDBPyConnection

from krafty_lib.errors import KraftyError
from krafty_lib.fao.download import mark_published
from krafty_lib.ingest.options import ReadingOptions
from krafty_lib.ingest.sources import Source
from krafty_lib.pipeline.gate import describe_holds, judge_release
from krafty_lib.pipeline.request import Request
from krafty_lib.text.progress import progress, say
from krafty_lib.text.words import counted, first_few, listed
from krafty_lib.warehouse.loading import holds
from krafty_lib.warehouse.loading import sources as flows
from krafty_lib.warehouse.naming import pins
from krafty_lib.warehouse.naming.lookup import traded_items
from krafty_lib.warehouse.naming.subjects import known_subjects, remember
from krafty_lib.warehouse.publishing.swap import Edit
from krafty_lib.warehouse.results import analyses, fits
from krafty_lib.warehouse.results.changes import delete_changes
from krafty_lib.warehouse.results.routes import drop_routes
from krafty_lib.warehouse.state.folder import StateFolder
from krafty_lib.warehouse.state.waiting import Release, loaded_release, set_waiting, waiting_release


@dataclass(frozen=True)
class Loaded:
    """`run_id` is the number that this change will have in `runs`, if it is published.

    `held` says what changed in each item of the source that is held, analysed or not.
    """

    run_id: int
    source: str
    action: Literal["loaded", "accepted", "kept_out", "none"]
    summary: str
    held: tuple[str, ...] = ()

    @property
    def is_new_source(self) -> bool:
        return self.action == "loaded"

    @property
    def has_changed_flows(self) -> bool:
        return self.action in ("loaded", "accepted")


def load(edit: Edit, source: Source, request: Request) -> Loaded:
    """Raises if the gate holds the whole release."""
    run_id, name = analyses.next_run_id(edit.con), source.description
    is_accepted = request.accept == source.checksum
    # None reads the source as it was read before, which --replace forgets.
    reading = request.reading or (ReadingOptions() if request.replace else None)

    if not is_accepted and holds.is_undone(edit.con, source.checksum):
        waiting = waiting_release(edit.state)
        if not (waiting and waiting.checksum == source.checksum):
            set_waiting(edit.state, Release.of(source, reading))
        summary = f"Keeping out {name}, which was rolled back. `krafty accept` lets it in."
        return Loaded(run_id, name, "kept_out", summary)

    if request.accept and not is_accepted:
        say("The source has changed since it was held, so what it has now is judged afresh.")
    may_replace = request.replace or is_accepted
    if flows.needs_loading(edit.con, source, replace=may_replace, reading=reading):
        summary = _load(edit, source, replace(request, reading=reading))
        loaded = Loaded(run_id, name, "loaded", summary)
    elif is_accepted and holds.held_items(edit.con):
        holds.lift_holds(edit.begin())
        loaded = Loaded(run_id, name, "accepted", f"Accepted all of {name}.")
    else:
        summary = f"Nothing to load: the warehouse already holds {name}."
        loaded = Loaded(run_id, name, "none", summary)
    return replace(loaded, held=tuple(holds.held_items(edit.con).values()))


def conclude(state: StateFolder, source: Source, loaded: Loaded) -> None:
    """Call once the warehouse is published, or needed no change."""
    if loaded.action != "kept_out":
        set_waiting(state, None)
        if not loaded.held:
            mark_published(source.paths, state.db)


def _load(edit: Edit, source: Source, request: Request) -> str:
    con = edit.begin()
    run_id, before = analyses.next_run_id(con), loaded_release(con)
    is_same_file = before is not None and before.checksum == source.checksum
    is_same_source = is_same_file or flows.is_new_version(con, source)
    if is_same_source:
        # Only now can the names still be read as they were meant.
        known = known_subjects(con)
        pins.pin(con, request.items, among=[known[code] for code in analyses.stored_analyses(con)])
    else:
        pins.unpin_all(con)
        holds.forget_earlier_releases(con)

    # The same file, moved or read with other options, has been judged already.
    has_passed = request.accept == source.checksum or (is_same_file and not holds.held_items(con))
    earlier = holds.EarlierRelease(con) if is_same_source and not has_passed else None
    holds.lift_holds(con)
    lines = [flows.load(con, source, reading=request.reading).describe()]
    if earlier:
        lines += _pass_gate(edit, earlier, Release.of(source, request.reading))
    else:
        holds.lift_holds(con)  # of items that have come back

    if before and not is_same_source:
        _remove_results(con, run_id, of_sample=before.kind == "sample")
    after = loaded_release(con)
    if before and after and not (is_same_file and before.reading in (None, after.reading)):
        edit.keep_published(run_id)
    return "\n".join(lines)


def _pass_gate(edit: Edit, earlier: holds.EarlierRelease, release: Release) -> list[str]:
    """Hold what must be held. Returns lines on the changes that won't make the run fail."""
    with progress("Comparing with the last release"):
        verdict = judge_release(edit.con, earlier)
    names = earlier.items
    if verdict.is_held_whole:
        changes = sorted(f"{names[code]}: {change}" for code, change in verdict.held.items())
        set_waiting(edit.state, replace(release, changes=changes))
        raise KraftyError(describe_holds(changes, is_whole=True))
    earlier.keep(verdict.held)

    in_use = {code for each in analyses.published_members(edit.con).values() for code in each}
    revised = [f"{names[code]}: {text}" for code, text in verdict.revised.items() if code in in_use]
    lines = first_few(revised)
    if dropped := sorted(names[code] for code in verdict.dropped - in_use):
        lines.append(f"The release no longer has {listed(dropped, 5)}.")
    if idle := sorted(names[code] for code in verdict.held.keys() - in_use):
        lines.append(
            f"Kept the old flows of {counted(len(idle), 'item')} that you don't analyse "
            f"({listed(idle, 5)}). `krafty status` says why."
        )
    return lines


def _remove_results(con: DuckDBPyConnection, run_id: int, *, of_sample: bool) -> None:
    """Of items that another source lacks; and all of the sample's, which are worth no history."""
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
