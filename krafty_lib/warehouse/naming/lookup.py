"""Finds the item or country that a user means."""

import re
import shlex
from collections.abc import Mapping
from difflib import get_close_matches

from duckdb import DuckDBPyConnection

from krafty_lib.errors import KraftyError
from krafty_lib.fao.areas import Area
from krafty_lib.fao.items import Item, item_named
from krafty_lib.ingest.countries import area_named
from krafty_lib.text.words import fold

MOST_CANDIDATES_LISTED = 12
# Groups of items, merged items and merged traders have codes from here up.
FIRST_GROUP_CODE = 1_000_000
# Each is the whole of one name, yet people mostly mean another: FAO's "Rice" is paddy only.
MISLEADING_NAMES = {"rice", "congo"}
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


def analysed_items(con: DuckDBPyConnection) -> dict[int, str]:
    return dict(
        con.execute("""
            select item_code, item
            from krafty_internal.catalogue semi join krafty_internal.item_settings using (item_code)
            order by item_code
        """).fetchall()
    )


def known_items(con: DuckDBPyConnection) -> dict[int, str]:
    """All that an item's name may mean: the source's items, krafty's groups, and the analysed."""
    query = "select group_code, name from krafty_internal.bundled_item_groups"
    return traded_items(con) | dict(con.execute(query).fetchall()) | analysed_items(con)


def find_item(con: DuckDBPyConnection, text: str, *, among: Mapping[int, str] | None = None) -> int:
    among = known_items(con) if among is None else among
    return _the_one(_items_meant(con, text, among), text, _plain(among), "item")


def find_analysed_item(con: DuckDBPyConnection, text: str) -> int:
    """The item meant; failing that, the only analysed item that the words could stand for."""
    stored, among = analysed_items(con), known_items(con)
    meant = _items_meant(con, text, among)
    if found := {code: name for code, name in meant.items() if code in stored}:
        return _the_one(found, text, among, "item")

    merged = con.execute("select item_code, base_code from krafty_internal.subject_definitions")
    stand_ins = [code for code, base in merged.fetchall() if base in meant and code in stored]
    listed = con.execute(
        """
        select unnest(member_codes) from krafty_internal.bundled_item_groups
        where list_contains(?::integer[], group_code)
        """,
        [list(meant)],
    )
    members = [code for (code,) in listed.fetchall() if code in stored]
    if len(members) == 1:
        stand_ins += _containing(text, {code: among[code] for code in members})
    if stand_ins:
        return _the_one({code: among[code] for code in stand_ins}, text, among, "item")

    code = _the_one(meant, text, _plain(among), "item")
    message = f"{among[code]} isn't clustered yet. Add it with `krafty refresh --item {code}`"
    if members:
        choices = list_candidates({code: among[code] for code in members})
        raise KraftyError(f"{message}, or give one of its items by its code:{choices}")
    raise KraftyError(f"{message}.")


def search_items(con: DuckDBPyConnection, text: str) -> list[int]:
    """Every item and group that the words fit, with a group's members; all for no words."""
    filled = con.execute("select distinct group_code from item_groups").fetchall()
    shown = {code for (code,) in filled} | analysed_items(con).keys()
    among = traded_items(con) | {c: name for c, name in known_items(con).items() if c in shown}
    if not text:
        return list(among)
    named = _by_item_code(con, text, among)
    words = {} if named else _containing(text, among)
    named = named or _by_alias(con, text, among)
    members = [code for group in named for code in _members(con, group)]
    if not (found := [*named, *members, *words]):
        raise _not_found(text, _plain(among), "item")
    return found


def find_country(con: DuckDBPyConnection, text: str) -> int:
    """A country, or a group of them that is merged in some analysis."""
    rows = con.execute(f"""
        select country_code, country, iso3, short_name from krafty_internal.areas
        where country_code < {FIRST_GROUP_CODE}
            or country_code in (select country_code from krafty_internal.merged_countries)
    """).fetchall()
    names = {code: name for code, name, *_ in rows}
    known, typed = area_named(text), text.strip().upper()
    group = None if known and known.code in names else country_group_names(con).get(fold(text))
    found = {
        code: name
        for code, name, iso3, short_name in rows
        if typed in (str(code), iso3)
        or (code >= FIRST_GROUP_CODE and fold(short_name) == fold(group or text))
    }
    if group and not found:
        raise KraftyError(
            f"{group} is a group of countries. To analyse it as one trader, run "
            f"`krafty refresh --merge {shlex.quote(group)}`."
        )
    return _the_one(found or _best_matches(text, names, known), text, names, "country")


def country_names(con: DuckDBPyConnection) -> set[str]:
    """The folded names of real countries."""
    rows = con.execute(f"""
        select unnest([country, short_name]) from krafty_internal.areas
        where country_code < {FIRST_GROUP_CODE}
    """).fetchall()
    return {fold(name) for (name,) in rows if name}


def country_group_names(con: DuckDBPyConnection) -> dict[str, str]:
    """krafty's groups of countries: the short name, by each folded name that it goes by."""
    rows = con.execute("""
        select unnest([short_name, name] || aliases), short_name
        from krafty_internal.bundled_country_groups
    """).fetchall()
    return {fold(name): short_name for name, short_name in rows}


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


def _by_alias(con: DuckDBPyConnection, text: str, among: Mapping[int, str]) -> dict[int, str]:
    aliases = con.execute("select item_code, name from krafty_internal.item_aliases").fetchall()
    return {code: among[code] for code, name in aliases if name == fold(text) and code in among}


def _items_meant(con: DuckDBPyConnection, text: str, among: Mapping[int, str]) -> dict[int, str]:
    """A code; else an item's whole name; else a group or everyday name; else these words."""
    if found := _by_item_code(con, text, among):
        return found
    items = _best_matches(text, _plain(among), known=item_named(text))
    if fold(text) in {*map(fold, items.values())} - MISLEADING_NAMES:
        return items
    groups = {
        code: name
        for code, name in among.items()
        if code >= FIRST_GROUP_CODE and fold(name) == fold(text)
    }
    named = groups or _by_alias(con, text, among)
    if len(items) == 1 and all(_adds_nothing(con, code, *items) for code in named):
        return items
    return named or items or _containing(text, among)


def _adds_nothing(con: DuckDBPyConnection, group_code: int, item_code: int) -> bool:
    """Whether this is a group that isn't analysed, and has no member here but that item."""
    return (
        group_code >= FIRST_GROUP_CODE
        and _members(con, group_code) in ([], [item_code])
        and group_code not in analysed_items(con)
    )


def _plain(names: Mapping[int, str]) -> dict[int, str]:
    return {code: name for code, name in names.items() if code < FIRST_GROUP_CODE}


def _members(con: DuckDBPyConnection, group_code: int) -> list[int]:
    query = "select item_code from item_groups where group_code = ? order by item_code"
    return [code for (code,) in con.execute(query, [group_code]).fetchall()]


def _best_matches(text: str, names: Mapping[int, str], known: Area | Item | None) -> dict[int, str]:
    """A name as typed, a known other name, a name less its brackets, or all with these words."""
    candidates, words = _containing(text, names), _words(text)
    if fold(text) in MISLEADING_NAMES:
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
