"""Countries, and the areas that are sums or remainders of countries."""

from dataclasses import dataclass
from functools import cache
from typing import Literal

from krafty_lib.fao.names import read_list
from krafty_lib.words import fold

Numbering = Literal["fao", "m49"]

# FAO numbers its regions and other groups of countries from here.
FIRST_GROUP_CODE = 5000


@dataclass(frozen=True)
class Area:
    code: int
    name: str
    m49: str | None = None
    iso3: str | None = None
    iso2: str | None = None
    continent: str | None = None
    region: str | None = None
    first_year: int | None = None
    last_year: int | None = None
    successors: tuple[int, ...] = ()
    short_name: str | None = None
    other_names: tuple[str, ...] = ()
    is_aggregate: bool = False


@cache
def countries() -> tuple[Area, ...]:
    return tuple(_area(row, is_aggregate=False) for row in read_list("areas.csv"))


@cache
def aggregates() -> tuple[Area, ...]:
    return tuple(_area(row, is_aggregate=True) for row in read_list("aggregates.csv"))


def area_named(text: str) -> Area | None:
    """The area that people mean by a name or an ISO code: "China" is the mainland."""
    return _countries_by_name().get(_key(text)) or _aggregates_by_name().get(_key(text))


def area_named_by_fao(text: str) -> Area | None:
    """The area that FAO means by a name: "China" is a sum, which includes Hong Kong and Taiwan."""
    return _aggregates_by_name().get(_key(text)) or _countries_by_name().get(_key(text))


def area_numbered(number: int, numbering: Numbering) -> Area | None:
    """The two numberings collide: 156 is New Zealand to FAO, and China in M49."""
    return _by_number(numbering).get(number)


def similar_countries(text: str) -> list[str]:
    """The names of the countries that a misspelt or ambiguous name may stand for."""
    from difflib import get_close_matches

    index, words = _countries_by_name(), set(fold(text).split())
    found = [area for area in countries() if words and words <= set(fold(area.name).split())]
    found = found or [index[key] for key in get_close_matches(_key(text), index, cutoff=0.8)]
    return list(dict.fromkeys(area.name for area in found))[:5]


def _area(row: dict[str, str], *, is_aggregate: bool) -> Area:
    given = {column: value for column, value in row.items() if value}
    return Area(
        code=int(given["code"]),
        name=given["name"],
        m49=given.get("m49"),
        iso3=given.get("iso3"),
        iso2=given.get("iso2"),
        continent=given.get("continent"),
        region=given.get("region"),
        first_year=int(given["first_year"]) if "first_year" in given else None,
        last_year=int(given["last_year"]) if "last_year" in given else None,
        successors=tuple(map(int, given.get("successors", "").split())),
        short_name=given.get("short_name"),
        other_names=tuple(filter(None, row["other_names"].split("|"))),
        is_aggregate=is_aggregate,
    )


def _key(name: str) -> str:
    """Equal for "St. Kitts & Nevis" and "Saint Kitts and Nevis", or "Vietnam" and "Viet Nam"."""
    words = fold(name).split()
    if len(words) == 1:  # AND and ST are ISO codes.
        return words[0]
    words = ["saint" if word == "st" else word for word in words]
    return "".join(word for word in words if word not in ("the", "and"))


def _by_name(areas: tuple[Area, ...]) -> dict[str, Area]:
    return {
        _key(name): area
        for area in areas
        # Where an area has no ISO code, FAO writes an F before its own.
        for name in (area.name, area.iso3, area.iso2, f"F{area.code}", *area.other_names)
        if name
    }


@cache
def _countries_by_name() -> dict[str, Area]:
    return _by_name(countries())


@cache
def _aggregates_by_name() -> dict[str, Area]:
    return _by_name(aggregates())


@cache
def _by_number(numbering: Numbering) -> dict[int, Area]:
    areas = aggregates() + countries()
    if numbering == "fao":
        return {area.code: area for area in areas}
    return {int(area.m49): area for area in areas if area.m49}
