"""Finds a table's header, and the layout that explains it."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from math import inf

from krafty_lib.ingest.columns import THINGS, Columns
from krafty_lib.ingest.countries import area_named
from krafty_lib.ingest.layouts import Layout, Statistic, layouts
from krafty_lib.ingest.matching import header_key, header_keys, match
from krafty_lib.ingest.options import ReadingError, ReadingOptions, option
from krafty_lib.ingest.units import FigureKind, known_unit, unit_in
from krafty_lib.ingest.vocabulary import says, tidy, words_of
from krafty_lib.text.words import listed

# Titles and notes may stand above the header.
MAX_ROWS_ABOVE_HEADER = 50
# With the header, and some rows of data.
N_TOP_ROWS = MAX_ROWS_ABOVE_HEADER + 20

_EXPECTED = {
    "trade": "a publisher's download, or the columns exporter, importer, year and amount",
    "production": "a download from FAOSTAT, or the columns country, item, year and production",
}
_MATRIX = (
    "it is a matrix, with a column for each country, which doesn't say its year or who exports. "
    "Unpivot it to one row per flow (in pandas, melt; in R, pivot_longer)"
)


class NoHeaderError(ReadingError):
    """A table in which no row names the columns that are needed."""

    def __init__(self, table: str, cause: str, advice: str = "", n_missing: float = inf) -> None:
        super().__init__(f"{table}: {cause}", advice)
        self.n_missing = n_missing


def find_header(
    statistic: Statistic, options: ReadingOptions, table: str, top: Sequence[Sequence[str]]
) -> tuple[int, Columns]:
    """The number, from 1, of the first row that names every column needed, and what they hold."""
    expected = f"Expected {_EXPECTED[statistic]}"
    unnamed = "Say what other headers mean with the option --column, which takes ROLE=HEADER."
    refusals = [NoHeaderError(table, f"no row looks like a header. {expected}", unnamed)]
    known = _known_keys(statistic) | {header_key(name) for _, name in options.roles()}
    for number, row in enumerate(top[: MAX_ROWS_ABOVE_HEADER + 1], start=1):
        header = tuple(map(tidy, row))
        if _is_matrix(header):
            refusals.append(NoHeaderError(table, _MATRIX, n_missing=len(THINGS)))
        if sum(map(bool, header)) < 2 or known.isdisjoint(header_keys(header)):
            continue
        fitting = filter(None, (_fit(each, header, options) for each in layouts(statistic)))
        best = min(fitting, key=_misfit)
        absent = _not_found(header, options)
        lacks = absent or [best.usual_header(thing) for thing in best.lacking()]
        if not lacks:
            _refuse_doubtful_columns(table, best)
            titles = " ".join(cell for above in top[: number - 1] for cell in above)
            _refuse_doubtful_units(table, best, options, titles)
            return number, best
        if len(best.roles) >= 2:
            cause = f"its header, {', '.join(filter(None, header))[:200]}, lacks {listed(lacks)}"
            advice = "" if absent else _advice_on_amounts(best, top[number:]) or unnamed
            refusals.append(NoHeaderError(table, f"{cause}. {expected}", advice, len(lacks)))
    raise min(refusals, key=lambda refusal: refusal.n_missing)


@cache
def _known_keys(statistic: Statistic) -> frozenset[str]:
    lists = (headers for layout in layouts(statistic) for headers in layout.columns.values())
    return frozenset(header_key(header) for headers in lists for header in headers)


def _fit(layout: Layout, header: tuple[str, ...], options: ReadingOptions) -> Columns | None:
    """A table is a publisher's by its own headers, never by the roles that the user gives them."""
    if not layout.is_own and options.columns:
        lacks = match(layout, header, ReadingOptions()).lacking()
        if len(lacks) > 1 or layout.sides.keys() & lacks:
            return None
        if lacks:
            layout = replace(layout, numbers=None)
    return match(layout, header, options)


def _misfit(columns: Columns) -> tuple[bool, int, int]:
    return bool(columns.lacking()), len(columns.unread), len(columns.lacking())


def _is_matrix(header: Sequence[str]) -> bool:
    names = [name for name in header if name]
    return sum(len(name) > 2 and bool(area_named(name)) for name in names) > max(len(names) / 2, 2)


def _not_found(header: Sequence[str], options: ReadingOptions) -> list[str]:
    """A column to add up or ignore needn't be in every table of a source."""
    named = (name for role, name in options.roles() if role not in ("sum", "ignore"))
    return [f"'{name}'" for name in named if header_key(name) not in header_keys(header)]


def _advice_on_amounts(columns: Columns, below: Sequence[Sequence[str]]) -> str | None:
    """If only the amount is lacking: the columns of numbers that could be it."""
    if columns.lacking() != ["amount"]:
        return None
    choices = []
    for at in columns.unread:
        if any(re.fullmatch(r"\d[\d., ]*", row[at].strip()) for row in below if at < len(row)):
            named = f"amount={columns.name(at)}"
            read = match(columns.layout, columns.header, ReadingOptions((named,)))
            needs_unit = not all(amount.unit_from for amount in read.amounts)
            choices.append(option("column", named) + f" {_likely_unit(columns, at)}" * needs_unit)
    return (
        f"Name the amount, with its true unit, as in {' or '.join(choices)}." if choices else None
    )


def _likely_unit(columns: Columns, at: int) -> str:
    return option("unit", "USD" if says("money", words_of(columns.header[at])) else "t")


def _refuse_doubtful_columns(table: str, columns: Columns) -> None:
    keys = header_keys(columns.header)
    for at in columns.read:
        if keys.count(keys[at]) > 1:
            raise ReadingError(f"{table}: two columns are named '{columns.name(at)}'", "Keep one.")
    seen: dict[object, str] = {}
    for amount in columns.amounts if columns.layout.is_own else ():
        unit, name = known_unit(amount.unit or ""), columns.name(amount.at)
        measure = unit.measure if unit else amount.unit and FigureKind.OTHER_QUANTITY
        first = seen.setdefault((amount.year, amount.reported_by, measure), name)
        if first != name:
            raise ReadingError(
                f"{table}: both '{first}' and '{name}' could be the amount",
                f"Leave one out, with {option('column', f'ignore={first}')} or "
                f"{option('column', f'ignore={name}')}.",
            )


def _refuse_doubtful_units(
    table: str, columns: Columns, options: ReadingOptions, titles: str
) -> None:
    origins = {amount.unit_from: amount.at for amount in columns.amounts}
    if None in origins:
        raise ReadingError(
            f"{table}: nothing says what unit '{columns.name(origins[None])}' is in",
            f"Give its true unit, as in {_likely_unit(columns, origins[None])}.",
        )
    if options.unit and "option" not in origins:
        advice = "Leave that option out"
        if "column" in origins and "unit" in columns.roles:
            advice += f", or add {option('column', 'ignore=' + columns.name_of('unit'))}"
        raise ReadingError(f"{table} gives its own units, so --unit can't", f"{advice}.")
    unit = unit_in(titles) if "default" in origins else None
    if unit and not unit.is_one_tonne:
        raise ReadingError(
            f"{table}: the text above its header mentions '{unit.name}', and no column has a unit",
            f"Say which the amounts are in, with {option('unit', unit.name)} or --unit t.",
        )
