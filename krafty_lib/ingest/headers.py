"""Finds a table's header, and the layout that explains it."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import islice
from math import inf

from krafty_lib.errors import KraftyError
from krafty_lib.ingest.columns import THINGS, Amount, Breakdown, Columns
from krafty_lib.ingest.countries import area_named
from krafty_lib.ingest.layouts import Layout, layouts
from krafty_lib.ingest.options import ReadingOptions
from krafty_lib.ingest.units import Measure, is_money, is_weight, known_unit, unit_in
from krafty_lib.ingest.vocabulary import tidy
from krafty_lib.words import fold, listed

# Titles and notes may stand above the header.
MAX_ROWS_ABOVE_HEADER = 50

# FAO writes Y2016, with Y2016F for its flags and Y2016N for notes. R writes X2016.
_YEAR = re.compile(r"[xy]?((?:19|2\d)\d\d)0?")
_SIDE_OF_OPTION = {"exporter": "reporter", "importer": "partner"}


class NoHeaderError(KraftyError):
    """A table in which no row names the columns of a trade matrix."""

    def __init__(self, table: str, cause: str = "", n_missing: float = inf) -> None:
        super().__init__(
            f"{table}: {cause or 'no row looks like a header'}. Expected a download from FAOSTAT, "
            "UN Comtrade, WITS, BACI or resourcetrade.earth, or the columns exporter, importer, "
            "year, amount. Name other columns with --column, as in --column exporter=origin."
        )
        self.n_missing = n_missing


def find_header(
    table: str, rows: Iterable[Sequence[str]], options: ReadingOptions
) -> tuple[int, Columns]:
    """The number, from 1, of the first row that names every column needed, and what they hold."""
    refusals, titles = [NoHeaderError(table)], ""
    for number, row in enumerate(islice(rows, MAX_ROWS_ABOVE_HEADER + 1), start=1):
        header = tuple(map(tidy, row))
        above, titles = titles, " ".join([titles, *header])
        if sum(map(bool, header)) < 2:
            continue
        matches = [_Matcher(layout, header, options).columns() for layout in layouts()]
        best = min(matches, key=_misfit)
        lacks = _not_found(header, options) or best.lacking()
        if not lacks:
            _refuse_doubtful(table, best, options)
            _refuse_unit_in_titles(table, best, options, above)
            return number, best
        if len(best.roles) >= 2:
            cause = f"its header, {', '.join(filter(None, header))[:200]}, lacks {listed(lacks)}"
            refusals.append(NoHeaderError(table, cause, len(lacks)))
        elif _is_matrix(header):
            cause = (
                "it is a matrix, with a column for each country, which doesn't say its year or who "
                "exports. Unpivot it to one row per flow (in pandas, melt; in R, pivot_longer)"
            )
            refusals.append(NoHeaderError(table, cause, len(THINGS)))
    raise min(refusals, key=lambda refusal: refusal.n_missing)


@lru_cache(maxsize=10_000)
def header_key(header: str) -> str:
    """Equal for "Item Code (CPC)", R's "Item.Code..CPC." and "item_code_cpc"."""
    return fold(header).replace(" ", "")


def _keys(header: Sequence[str]) -> list[str]:
    return [header_key(name or f"column {at + 1}") for at, name in enumerate(header)]


def _misfit(columns: Columns) -> tuple[bool, int, int]:
    return bool(columns.lacking()), len(columns.unread), len(columns.lacking())


def _is_matrix(header: Sequence[str]) -> bool:
    names = [name for name in header if name]
    return sum(len(name) > 2 and bool(area_named(name)) for name in names) > max(len(names) / 2, 2)


def _not_found(header: Sequence[str], options: ReadingOptions) -> list[str]:
    """A column to add up or ignore needn't be in every table of a source."""
    named = (name for role, name in options.roles() if role not in ("sum", "ignore"))
    return [f"'{name}'" for name in named if header_key(name) not in _keys(header)]


class _Matcher:
    """Gives out a header's columns, each to the first role that asks for it."""

    def __init__(self, layout: Layout, header: tuple[str, ...], options: ReadingOptions) -> None:
        self._layout, self._header = layout, header
        self._has_unit = bool(options.unit)
        self._free = {key: at for at, key in reversed(list(enumerate(_keys(header))))}
        self._given = [
            (_SIDE_OF_OPTION.get(role, role), at)
            for role, name in options.roles()
            if (at := self._take([name])) is not None
        ]
        # Who is a reporter, and not an exporter, needs a column that gives the direction.
        is_reporter = any(role == "reporter" for role, _ in options.roles())
        self._is_unfit = is_reporter and "direction" not in layout.needs

    def columns(self) -> Columns:
        layout = self._layout
        roles = self._roles()
        amounts = self._amounts(roles)
        breakdowns = [Breakdown(at, frozenset({"total", "all"})) for at in self._chosen("sum")] + [
            Breakdown(at, frozenset(map(fold, each.totals)))
            for each in layout.breakdowns
            if (at := self._take(each.headers)) is not None
        ]
        known = (self._take([name]) for name in layout.ignored)
        ignored = (*self._chosen("ignore"), *(at for at in known if at is not None))
        roles = {} if self._is_unfit else roles
        return Columns(layout, self._header, roles, tuple(amounts), tuple(breakdowns), ignored)

    def _roles(self) -> dict[str, int]:
        roles, settled = {}, set[str]()
        for role, at in self._given:
            if role in ("reporter", "partner"):
                roles[f"{role}_name"] = at
                settled |= set(THINGS[role])
            elif role not in ("amount", "sum", "ignore"):
                roles[role] = at
                settled.add(role)
        for role, headers in self._layout.columns.items():
            if role not in settled and (found := self._take(headers)) is not None:
                roles[role] = found
        if self._layout.is_own and {"item", "item_fao"} <= roles.keys():
            roles.setdefault("product_code", roles.pop("item_fao"))  # A user's codes aren't FAO's.
        return roles

    def _amounts(self, roles: dict[str, int]) -> list[Amount]:
        if chosen := self._chosen("amount"):
            named = {at: self._unit_in_header(at, anywhere=True) for at in chosen}
            return [Amount(at, None if self._has_unit else named[at]) for at in chosen]
        if not roles.keys() & {"year", "period"}:
            return self._years()
        has_units = bool(roles.keys() & THINGS["unit"])
        amounts = [
            Amount(at, each.unit, self._take(each.flag), zero_is_unknown=each.zero_is_unknown)
            for each in self._layout.amounts
            if each.unit or has_units or not each.zero_is_unknown
            if (at := self._take(each.headers)) is not None
        ]
        if not self._layout.measured:
            return amounts
        measured = {at: unit for at in self._free.values() if (unit := self._unit_in_header(at))}
        others = {at: unit for at, unit in measured.items() if not known_unit(unit)}
        # Any word may follow "quantity", so it is a unit only if nothing else gives a quantity.
        has_quantity = bool(amounts) or not all(
            map(is_money, {*measured.values()} - {*others.values()})
        )
        is_needed = len(others) == 1 and not has_quantity
        amounts += [
            Amount(at, unit)
            for at, unit in sorted(measured.items())
            if at not in others or is_needed or is_weight(unit)
        ]
        if not amounts and has_units and (at := self._take(["value", "weight"])) is not None:
            return [Amount(at)]
        return amounts

    def _years(self) -> list[Amount]:
        amounts = []
        for key, at in sorted(self._free.items(), key=lambda entry: entry[1]):
            if match := _YEAR.fullmatch(key):
                amounts.append(Amount(at, flag=self._take([f"{key}f"]), year=int(match[1])))
                if (notes := self._take([f"{key}n"])) is not None:
                    self._given.append(("ignore", notes))
        return amounts

    def _unit_in_header(self, at: int, *, anywhere: bool = False) -> str | None:
        """The unit in "weight (kg)", "amount_m3" or "tonnes"."""
        name = self._header[at]
        words = "|".join(word.replace(" ", "[ _.]") for word in self._layout.measured)
        if match := re.fullmatch(rf"(?:{words})[ _.,(\[]+(?:in[ _])?(.+?)[.)\]]*", name, re.I):
            return match[1]
        starts = [0, *(gap.end() for gap in re.finditer(r"[ _.(\[]+", name) if anywhere)]
        endings = (name[start:].rstrip(".)]") for start in starts)
        return next((text for text in endings if (anywhere or text[1:]) and known_unit(text)), None)

    def _chosen(self, role: str) -> list[int]:
        return [at for given, at in self._given if given == role]

    def _take(self, headers: Iterable[str]) -> int | None:
        key = next((key for key in map(header_key, headers) if key in self._free), None)
        return None if key is None else self._free.pop(key)


def _refuse_doubtful(table: str, columns: Columns, options: ReadingOptions) -> None:
    keys = _keys(columns.header)
    for at in columns.read:
        if keys.count(keys[at]) > 1:
            raise KraftyError(f"{table}: two columns are named '{columns.name(at)}'. Keep one.")
    if options.unit and not columns.lacks_units:
        raise KraftyError(
            f"{table} gives its own units, so --unit can't. Leave it out, or pass over the column "
            "of units with --column ignore=HEADER."
        )
    if columns.is_wide or not columns.layout.is_own:
        return
    seen: dict[Measure, str] = {}
    for amount in columns.amounts:
        if amount.unit or "unit" not in columns.roles:
            unit, name = known_unit(amount.unit or options.unit or "t"), columns.name(amount.at)
            first = seen.setdefault(unit.measure if unit else Measure.OTHER_QUANTITY, name)
            if first != name:
                raise KraftyError(
                    f"{table}: both '{first}' and '{name}' could be the amount. "
                    f"Choose one, as in --column 'amount={name}'."
                )


def _refuse_unit_in_titles(
    table: str, columns: Columns, options: ReadingOptions, titles: str
) -> None:
    unit = unit_in(titles) if columns.lacks_units and not options.unit else None
    if unit and not unit.is_one_tonne:
        raise KraftyError(
            f"{table}: the text above its header mentions '{unit.name}', and no column gives a "
            f"unit. Say which the amounts are in, as in --unit '{unit.name}' or --unit t."
        )
