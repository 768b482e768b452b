"""Finds the item or country that a user means."""

import re
from collections.abc import Mapping, Sequence
from difflib import get_close_matches

from duckdb import DuckDBPyConnection

from krafty_lib.errors import KraftyError
from krafty_lib.fao.areas import Area, area_named
from krafty_lib.fao.items import Item, item_named
from krafty_lib.warehouse.analyses import Analysis, stored_analyses
from krafty_lib.words import fold

MOST_CANDIDATES_LISTED = 12
# Each is the whole of one name, yet people mostly mean another: FAO's "Rice" is paddy only.
_MISLEADING_NAMES = {"rice", "congo"}
# Everyday words for what FAO names otherwise.
_SYNONYMS = {"soy": "soya", "soybean": "soya bean", "beef": "meat cattle", "pork": "meat pig"}


def traded_items(con: DuckDBPyConnection) -> dict[int, str]:
    """The names of the current source's items, by code."""
    return dict(
        con.execute("""
            select item_code, item from krafty_internal.catalogue
            where has_tonnes or has_value or has_head_count or other_unit is not null
            order by item, item_code
        """).fetchall()
    )


def find_item(con: DuckDBPyConnection, text: str, *, among: Mapping[int, str]) -> int:
    found = _items_meant(con, text, among)
    return _the_one(found, text, among, "item")


def find_analysed_item(con: DuckDBPyConnection, text: str) -> Analysis:
    stored = stored_analyses(con)
    analysed = {code: analysis.item for code, analysis in stored.items()}
    everything = traded_items(con) | analysed
    found = _items_meant(con, text, everything)
    found = {code: name for code, name in found.items() if code in stored} or found
    code = _the_one(found, text, everything, "item")
    if code not in stored:
        raise KraftyError(
            f"{everything[code]} isn't clustered yet. Add it with `krafty refresh --item {code}`."
        )
    return stored[code]


def named_or_all_analyses(con: DuckDBPyConnection, items: Sequence[str]) -> list[Analysis]:
    if items:
        return list(dict.fromkeys(find_analysed_item(con, text) for text in items))
    stored = stored_analyses(con)
    if not stored:
        raise KraftyError("No item is clustered yet. Run `krafty refresh` first.")
    if len(stored) > MOST_CANDIDATES_LISTED:
        names = {code: analysis.item for code, analysis in stored.items()}
        raise KraftyError(f"Choose among {len(names)} items with --item:{list_candidates(names)}")
    return list(stored.values())


def search_items(con: DuckDBPyConnection, text: str) -> list[int]:
    """Every item that the words fit; all of them for no words."""
    traded = traded_items(con)
    found = (_by_item_code(con, text, traded) or _containing(text, traded)) if text else traded
    if not found:
        raise _not_found(text, traded, "item")
    return list(found)


def find_country(con: DuckDBPyConnection, text: str) -> int:
    rows = con.execute("select country_code, country, iso3 from krafty_internal.areas").fetchall()
    names = {code: name for code, name, _ in rows}
    typed = text.strip().upper()
    found = {code: name for code, name, iso3 in rows if typed in (str(code), iso3)}
    found = found or _best_matches(text, names, known=area_named(text))
    return _the_one(found, text, names, "country")


def list_candidates(names: Mapping[int, str]) -> str:
    lines = [f"\n  {code:>5}  {name}" for code, name in names.items()]
    if (more := len(lines) - MOST_CANDIDATES_LISTED) > 1:
        lines[MOST_CANDIDATES_LISTED:] = [f"\n  and {more} more"]
    return "".join(lines)


def _the_one(found: Mapping[int, str], text: str, names: Mapping[int, str], kind: str) -> int:
    if not found:
        raise _not_found(text, names, kind)
    if len(found) > 1:
        raise KraftyError(f"{text!r} fits several; give one by its code:{list_candidates(found)}")
    return next(iter(found))


def _not_found(text: str, names: Mapping[int, str], kind: str) -> KraftyError:
    heads = {" ".join(_words(re.split(r"[,(]", name)[0])): code for code, name in names.items()}
    message = f"The warehouse has no {kind} {text!r}."
    if close := get_close_matches(" ".join(_words(text)), heads, cutoff=0.7):
        message += " Did you mean:" + list_candidates({heads[h]: names[heads[h]] for h in close})
    elif len(names) <= MOST_CANDIDATES_LISTED:
        message += " It has:" + list_candidates(names)
    elif kind == "item":
        message += " `krafty items` lists them."
    return KraftyError(message)


def _by_item_code(con: DuckDBPyConnection, text: str, among: Mapping[int, str]) -> dict[int, str]:
    """FAO's code wins over a CPC code that is written the same."""
    typed = text.strip().lstrip("'").upper()
    if found := {code: name for code, name in among.items() if str(code) == typed}:
        return found
    query = "select item_code from krafty_internal.catalogue where cpc_code = ?"
    return {
        code: among[code] for (code,) in con.execute(query, [typed]).fetchall() if code in among
    }


def _items_meant(con: DuckDBPyConnection, text: str, among: Mapping[int, str]) -> dict[int, str]:
    return _by_item_code(con, text, among) or _best_matches(text, among, known=item_named(text))


def _best_matches(text: str, names: Mapping[int, str], known: Area | Item | None) -> dict[int, str]:
    """A name as typed, a known other name, a name less its brackets, or all with these words."""
    candidates, words = _containing(text, names), _words(text)
    if fold(text) in _MISLEADING_NAMES:
        return candidates
    exact = [code for code, name in candidates.items() if name == text]
    if not exact and known and known.code and known.code in names:
        exact = [known.code]
    for brackets in (r"^$", r"\(.*?\)"):
        exact = exact or [
            code for code, name in candidates.items() if _words(re.sub(brackets, "", name)) == words
        ]
    return {code: names[code] for code in exact} or candidates


def _containing(text: str, names: Mapping[int, str]) -> dict[int, str]:
    wanted = _words(text)
    whole, begun = {}, {}
    for code, name in names.items():
        words = _words(name)
        if name == text or (wanted and set(wanted) <= set(words)):
            whole[code] = name
        elif wanted and all(any(word.startswith(start) for word in words) for start in wanted):
            begun[code] = name
    return whole or begun


def _words(text: str) -> list[str]:
    """Lower case, without accents, punctuation or plural endings."""
    singular = (re.sub(r"(?<=\w{3})s$", "", word) for word in fold(text).split())
    return " ".join(_SYNONYMS.get(word, word) for word in singular).split()
