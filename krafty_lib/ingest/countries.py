"""The names and numbers that countries go by, in FAO's files and in anyone else's."""

from dataclasses import dataclass
from difflib import get_close_matches
from functools import cache

from krafty_lib.fao.areas import Area, aggregates, area_numbered, countries
from krafty_lib.fao.names import read_list
from krafty_lib.ingest.vocabulary import DATA_FOLDER
from krafty_lib.words import fold

# Comtrade's codes are M49 with a few more, so either is read as both.
SYSTEM_NAMES = {"fao": "FAO's codes", "m49": "M49 codes", "comtrade": "Comtrade's codes"}


@dataclass(frozen=True)
class Place:
    area: Area
    stand_in: str | None = None
    """Set if the label names something else that is counted as the area: "Other Asia, nes"."""


def area_named(text: str) -> Area | None:
    """The area that people mean by a name or an ISO code: "China" is the mainland."""
    place = place_named(text)
    return place.area if place else None


def place_named(text: str) -> Place | None:
    return _by_name().get(name_key(text))


def place_named_by_fao(text: str) -> Place | None:
    """To FAO, "China" is a sum, and F228 is the USSR, which has no ISO code."""
    return _by_faos_name().get(name_key(text)) or place_named(text)


def place_numbered(number: int, system: str) -> Place | None:
    """The systems collide: 156 is New Zealand to FAO, and China in M49."""
    if system != "fao":
        return _by_m49().get(number)
    area = area_numbered(number)
    return Place(area) if area else None


def spellings(area: Area) -> list[str]:
    """Every name of the area, in English, French and Spanish."""
    return sorted({area.name, area.short_name or area.name, *_spellings().get(area.code, ())})


def similar_countries(text: str) -> list[str]:
    """The names of the countries that a misspelt or ambiguous name may stand for."""
    words, key = set(fold(text).split()), name_key(text)
    if len(key) < 4 or any(map(str.isdigit, key)):  # One code says nothing about the next.
        return []
    found = [area for area in countries() if words <= set(fold(area.name).split())]
    names = {name_key(name): area for area in countries() for name in spellings(area)}
    found = found or [names[close] for close in get_close_matches(key, names, cutoff=0.8)]
    return list(dict.fromkeys(area.name for area in found))[:5]


def name_key(name: str) -> str:
    """Equal for "St. Kitts & Nevis" and "Saint Kitts and Nevis", or "Vietnam" and "Viet Nam"."""
    words = fold(name).split()
    if len(words) == 1:  # AND and ST are ISO codes.
        return words[0]
    in_full = {"st": "saint", "isds": "islands", "isl": "islands", "the": "", "and": ""}
    return "".join(in_full.get(word, word) for word in words)


@cache
def _spellings() -> dict[int, list[str]]:
    rows = read_list("countries.csv", DATA_FOLDER)
    return {int(row["code"]): row["spellings"].split("|") for row in rows if row["spellings"]}


@cache
def _by_name() -> dict[str, Place]:
    places = {
        name_key(name): Place(area)
        for area in aggregates() + countries()
        for name in (*spellings(area), area.iso2, area.iso3)
        if name
    }
    for row, place in _rows_with_places("stand_ins"):
        places |= {name_key(name): place for name in (row["name"], *row["spellings"].split("|"))}
    return {key: place for key, place in places.items() if key}


@cache
def _by_faos_name() -> dict[str, Place]:
    by_code = {f"f{area.code}": Place(area) for area in aggregates() + countries()}
    return by_code | {
        name_key(name): Place(area) for area in aggregates() for name in spellings(area)
    }


@cache
def _by_m49() -> dict[int, Place]:
    places = {int(area.m49): Place(area) for area in aggregates() + countries() if area.m49}
    for row, place in _rows_with_places("countries") + _rows_with_places("stand_ins"):
        places |= {int(number): place for number in row["numbers"].split()}
    return places


def _rows_with_places(name: str) -> list[tuple[dict[str, str], Place]]:
    return [
        (row, Place(area, None if row["name"] == area.name else row["name"]))
        for row in read_list(f"{name}.csv", DATA_FOLDER)
        if (area := area_numbered(int(row["code"])))
    ]
