"""Reads years, and the quarters, months and days that are added up to them."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from functools import cache

from krafty_lib.ingest.tables import Cells
from krafty_lib.ingest.vocabulary import LabelError, read_toml, says, whole_number
from krafty_lib.text.words import fold

YEARS = range(1800, 2300)

_TIME = re.compile(r"[ T]\d\d?:\d\d.*")
_EXAMPLES = {
    "year": "2023",
    "period": "2023-04 or 30/04/2023",
    "quarter": "Q2",
    "month": "4 or April",
}


@dataclass(frozen=True)
class RowDate:
    """What is None, the row doesn't give: it covers all of them."""

    year: int | None = None
    quarter: int | None = None
    month: int | None = None
    day: int | None = None

    @property
    def months(self) -> range:
        if self.month:
            return range(self.month, self.month + 1)
        return range(3 * self.quarter - 2, 3 * self.quarter + 1) if self.quarter else range(1, 13)


class Calendar:
    """Reads the periods of one table, whose first rows show whether days come before months."""

    def __init__(self, first: Iterable[Cells]) -> None:
        dates = [_fields(text) or {} for cells in first for text in cells.values()]
        firsts, seconds = ({int(d[at]) for d in dates if at in d} for at in ("first", "second"))
        # The order can't change a year's total. If no number is over 12, months vary the more.
        self._is_day_first = max(firsts, default=0) > 12 or (
            max(seconds, default=0) <= 12 and len(seconds) >= len(firsts)
        )

    def period(self, cells: Cells) -> RowDate:
        """From a row's year, period, quarter and month, which must agree on the year."""
        each = [self._read(cells[role], role) for role in _EXAMPLES]
        years = {period.year for period in each} - {None}
        if len(years) > 1:
            text = cells["period"] or cells["quarter"] or cells["month"]
            raise LabelError(f"the period '{text}' is not in the row's year, {cells['year']}")
        if not years:
            raise LabelError(f"'{cells['year'] or cells['period']}' is not a year, such as 2023")
        quarter, month, day = (
            next(filter(None, (getattr(period, field) for period in reversed(each))), None)
            for field in ("quarter", "month", "day")
        )
        return RowDate(years.pop(), (month + 2) // 3 if month else quarter, month, day)

    def _read(self, text: str, role: str) -> RowDate:
        is_bare = role == "quarter" and text.isdecimal()
        period = period_named(f"q{text}" if is_bare else text, is_day_first=self._is_day_first)
        # Under "year", 2010/11 is a season, and not November.
        is_season = role == "year" and re.fullmatch(r"\d{4}\D\d\d", text)
        if period is None or is_season:
            raise LabelError(f"'{text}' is not a {role}, such as {_EXAMPLES[role]}")
        return period


def period_named(text: str, *, is_day_first: bool = True) -> RowDate | None:
    """
    >>> period_named("14 Mar 2023") == period_named("2023-03-14") == Period(2023, None, 3, 14)
    True
    """
    if not text or says("total", text):
        return RowDate()
    if (fields := _fields(text)) is None:
        return None
    names = (
        {"first": "day", "second": "month"} if is_day_first else {"first": "month", "second": "day"}
    )
    numbers = {names.get(name, name): int(value) for name, value in fields.items()}
    if "short_year" in fields:
        numbers["year"] = datetime.strptime(f"{numbers.pop('short_year'):02}", "%y").year
    limits = {"year": YEARS, "quarter": range(1, 5), "month": range(1, 13), "day": range(1, 32)}
    return RowDate(**numbers) if all(n in limits[name] for name, n in numbers.items()) else None


def _fields(text: str) -> dict[str, str] | None:
    """By the first of words.toml's forms that the text has."""
    number = whole_number(text)
    words = fold(_TIME.sub("", text) if number is None else str(number)).split()
    plain = " ".join(_months().get(word, word) for word in words)
    found = (re.fullmatch(form, plain) for form in read_toml("words")["periods"])
    return next(({k: v for k, v in each.groupdict().items() if v} for each in found if each), None)


@cache
def _months() -> dict[str, str]:
    months = enumerate(read_toml("words")["months"], start=1)
    return {name: f"m{number:02}" for number, names in months for name in names.split()}
