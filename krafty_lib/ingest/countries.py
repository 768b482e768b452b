"""The names and numbers that countries go by, in FAO's files and in anyone else's."""

import gettext
import re
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cache

import pycountry

from krafty_lib.fao.areas import Area, aggregates, area_numbered, countries
from krafty_lib.fao.names import read_list
from krafty_lib.ingest.vocabulary import DATA_FOLDER, read_toml
from krafty_lib.text.words import fold

SYSTEM_NAMES = {"fao": "FAO's codes", "m49": "M49 codes", "comtrade": "Comtrade's codes"}
_LANGUAGES = ("en", "fr", "es")
# Eurostat's notes on a territory: "Spain (incl. Canary Islands 'XB' from 1997)".
_NOTE = re.compile(r"\s*\((incl|excl|from |since |until |->).*", re.IGNORECASE)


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
    """Also with its words in another order, as in "Korea, Republic of", or with a note after it."""
    for name in (text, _NOTE.sub("", text)):
        if place := _by_name().get(name_key(name)) or _by_words().get(tuple(sorted(_words(name)))):
            return place
    return None


def place_named_by_fao(text: str) -> Place | None:
    """To FAO, "China" is a sum, and F228 is the USSR, which has no ISO code."""
    return _by_faos_name().get(name_key(text)) or place_named(text)


def place_numbered(number: int, system: str) -> Place | None:
    """The systems collide: 156 is New Zealand to FAO, and China in M49."""
    if system != "fao":
        # Comtrade's codes are M49's and some more, but it gives 492 a meaning of its own.
        standard, added = _by_m49().get(number), _by_comtrade_code().get(number)
        return (added or standard) if system == "comtrade" else (standard or added)
    area = area_numbered(number)
    return Place(area) if area else None


def spellings(area: Area) -> list[str]:
    """Every name of the area, in English, French and Spanish."""
    others = (*_spellings().get(area.code, ()), *_iso_names().get(area.iso3 or "", ()))
    return sorted({area.name, area.short_name or area.name, *others})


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
    return "".join(_words(name))


def _words(name: str) -> list[str]:
    words, in_full = fold(name).split(), read_toml("words")["abbreviations"]
    if len(words) == 1:  # AND and ST are ISO codes.
        return words
    return [full for word in words if (full := in_full.get(word, word))]


@cache
def _iso_names() -> dict[str, set[str]]:
    """The short and official names of ISO 3166, by each country's three letters."""
    languages = [
        gettext.translation("iso3166-1", pycountry.LOCALES_DIR, [language], fallback=True)
        for language in _LANGUAGES
    ]
    return {
        country.alpha_3: {
            language.gettext(name)
            for kind in ("name", "official_name", "common_name")
            if (name := dict(country).get(kind))
            for language in languages
        }
        for country in pycountry.countries
    }


@cache
def _spellings() -> dict[int, list[str]]:
    rows = read_list("countries.csv", DATA_FOLDER)
    return {int(row["code"]): row["spellings"].split("|") for row in rows if row["spellings"]}


@cache
def _names() -> dict[str, Place]:
    places = {
        name: Place(area)
        for area in aggregates() + countries()
        for name in (*spellings(area), area.iso2, area.iso3)
        if name
    }
    for row, place in _rows_with_places("stand_ins"):
        places |= dict.fromkeys(filter(None, (row["name"], *row["spellings"].split("|"))), place)
    return places


@cache
def _by_name() -> dict[str, Place]:
    """A country's name wins over the same name of a sum."""
    by_precedence = sorted(_names().items(), key=lambda entry: not entry[1].area.is_aggregate)
    return {name_key(name): place for name, place in by_precedence}


@cache
def _by_words() -> dict[tuple[str, ...], Place]:
    return {tuple(sorted(_words(name))): _by_name()[name_key(name)] for name in _names()}


@cache
def _by_faos_name() -> dict[str, Place]:
    by_code = {f"f{area.code}": Place(area) for area in aggregates() + countries()}
    return by_code | {
        name_key(name): Place(area) for area in aggregates() for name in spellings(area)
    }


@cache
def _by_m49() -> dict[int, Place]:
    return {int(area.m49): Place(area) for area in aggregates() + countries() if area.m49}


@cache
def _by_comtrade_code() -> dict[int, Place]:
    rows = _rows_with_places("countries") + _rows_with_places("stand_ins")
    return {int(number): place for row, place in rows for number in row["numbers"].split()}


def _rows_with_places(name: str) -> list[tuple[dict[str, str], Place]]:
    return [
        (row, Place(area, None if row["name"] == area.name else row["name"]))
        for row in read_list(f"{name}.csv", DATA_FOLDER)
        if (area := area_numbered(int(row["code"])))
    ]
