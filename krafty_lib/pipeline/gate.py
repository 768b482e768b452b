"""The gate: holds each item that a new release changes far more than FAO's revisions do."""

from collections.abc import Sequence
from dataclasses import dataclass

from duckdb import DuckDBPyConnection

from krafty_lib.text.words import counted, first_few, listed
from krafty_lib.warehouse.loading.holds import EarlierRelease, YearRevision
from krafty_lib.warehouse.naming.lookup import traded_items

# Shares of the reports, or of their amount, that may change. docs/refreshing.md has FAO's own.
MOST_CHANGE_OF_ALL_YEARS = 0.2
MOST_CHANGE_OF_ONE_YEAR = 0.5
# A year that changes more than this is published, and named in the summary.
NOTABLE_CHANGE = 0.1
# One real item-year in a thousand lies this many times outside the range of all before it.
MOST_LEAP = 10
# Among fewer routes than this, one honest correction can change everything.
FEWEST_ROUTES_JUDGED = 10
# FAO drops an item or two now and then. A file that lacks more than this of them was cut short.
# Of a source with only a few, it must also keep half.
MOST_ITEMS_DROPPED, MOST_SHARE_DROPPED = 2, 0.1
# With more than this share of its items held or gone, a release has nothing worth publishing.
MOST_SHARE_HELD = 0.9
_MOST_YEARS_LISTED = 5


@dataclass(frozen=True)
class Verdict:
    """What changed, by item code. The `revised` items may be published, and the `dropped` go."""

    held: dict[int, str]
    revised: dict[int, str]
    dropped: set[int]
    is_held_whole: bool


def judge_release(con: DuckDBPyConnection, earlier: EarlierRelease) -> Verdict:
    traded = traded_items(con).keys()
    items = earlier.items.keys() - (earlier.retired - traded)
    gone = items - traded
    held: dict[int, str] = {}
    revised: dict[int, str] = {}
    if len(gone) > max(min(MOST_ITEMS_DROPPED, len(items) / 2), MOST_SHARE_DROPPED * len(items)):
        reason = f"It is missing: the release lacks {len(gone)} of {counted(len(items), 'item')}."
        held = dict.fromkeys(gone, reason)
    for code, unit, years in earlier.revisions():
        if code not in traded or code in held:
            continue
        if objection := object_to(years, unit):
            held[code] = objection
            revised.pop(code, None)
        elif notable := _changed_years(years, NOTABLE_CHANGE):
            revised.setdefault(code, _describe(notable, unit))
    is_held_whole = len(gone | held.keys()) > MOST_SHARE_HELD * len(items)
    return Verdict(held, revised, gone - held.keys(), is_held_whole)


def describe_holds(changes: Sequence[str], *, is_whole: bool = False) -> str:
    """For the terminal and the notice. `changes` name each held item."""
    if is_whole:
        opening = "The release changes far more than a revision does, so all of it is held:"
    else:
        opening = (
            f"Held {counted(len(changes), 'item')} that the release changes far more than a "
            "revision does, and published the rest:"
        )
    lines = [f"  {change}" for change in first_few(changes)]
    return "\n".join([opening, *lines, "If the release is right, `krafty accept` lets it in."])


def object_to(years: Sequence[YearRevision], unit: str) -> str | None:
    """Why an item's new figures in one unit can't be believed; None if they can."""
    past = [year for year in years if year.n_routes_before]
    if not past:
        return None
    if _can_be_judged(past, among=past) and _change(*past) > MOST_CHANGE_OF_ALL_YEARS:
        return _describe([year for year in past if _change(year) > NOTABLE_CHANGE] or past, unit)
    if upset := _changed_years(past, MOST_CHANGE_OF_ONE_YEAR):
        return _describe(upset, unit)

    # A new year has no past to be compared with, and a late report may be in the wrong unit.
    largest = max(past, key=lambda year: year.amount_before)
    thinnest = min(past, key=lambda year: year.amount_before / year.n_routes_before)
    least_per_route = thinnest.amount_before / thinnest.n_routes_before / MOST_LEAP
    for year in years:
        if year.n_routes < FEWEST_ROUTES_JUDGED or largest.n_routes_before < FEWEST_ROUTES_JUDGED:
            continue
        now = f"{year.year} has {_size(year.amount, year.n_routes, unit)}"
        if year.amount > MOST_LEAP * largest.amount_before:
            return f"{now}, and no year had more than {largest.amount_before:,.0f} {unit}."
        if year.amount < least_per_route * year.n_routes and not year.is_unfinished:
            size = _size(thinnest.amount_before, thinnest.n_routes_before, unit)
            return f"{now}, and the thinnest year had {size}."
    return None


def _change(*years: YearRevision) -> float:
    """The share of the reports that changed, or of their amount, whichever is larger."""
    return max(
        sum(year.n_changed for year in years) / sum(year.n_reports for year in years),
        sum(year.changed_amount for year in years) / sum(year.reported_amount for year in years),
    )


def _changed_years(years: Sequence[YearRevision], share: float) -> list[YearRevision]:
    return [year for year in years if _can_be_judged([year], years) and _change(year) > share]


def _can_be_judged(years: Sequence[YearRevision], among: Sequence[YearRevision]) -> bool:
    """No correction of a few routes explains the loss of a year that was as full as the others."""
    n_before = sum(year.n_routes_before for year in years)
    if any(year.n_routes for year in years):
        return n_before >= FEWEST_ROUTES_JUDGED
    fullest = max(year.n_routes_before for year in among)
    return n_before >= min(FEWEST_ROUTES_JUDGED, fullest / 2)


def _describe(changed: Sequence[YearRevision], unit: str) -> str:
    gone = [year for year in changed if not year.n_routes]
    kept = [year for year in changed if year.n_routes]
    sentences = [f"It lost its figures in {unit} for {_name(gone)}."] if gone else []
    if kept:
        worst = max(kept, key=lambda year: year.changed_amount)
        sentences.append(
            f"{_change(*kept):.0%} of its figures for {_name(kept)} changed: {worst.year} went "
            f"from {_size(worst.amount_before, worst.n_routes_before, unit)} "
            f"to {_size(worst.amount, worst.n_routes, unit)}."
        )
    return " ".join(sentences)


def _size(amount: float, n_routes: int, unit: str) -> str:
    return f"{amount:,.0f} {unit} on {counted(n_routes, 'route')}"


def _name(years: Sequence[YearRevision]) -> str:
    if len(years) <= _MOST_YEARS_LISTED:
        return listed([str(each.year) for each in years])
    return f"{len(years)} years between {years[0].year} and {years[-1].year}"
