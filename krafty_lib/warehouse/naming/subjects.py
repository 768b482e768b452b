"""What can be analysed as one item: an item of the source or a group, with any countries merged.

A group or a merged item gets a code and a row of the catalogue, and from there on is an item.
"""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from itertools import combinations
from typing import Any

from duckdb import DuckDBPyConnection

from krafty_lib.errors import KraftyError
from krafty_lib.text.words import counted, fold, listed
from krafty_lib.warehouse.database.sql_files import read_sql
from krafty_lib.warehouse.naming.groups import (
    NO_GROUPS,
    CountryGroup,
    ItemGroup,
    OwnGroups,
    bundled_country_group,
    bundled_item_groups,
    definition_of,
    made_code,
    no_country_group,
    own_country_group,
    own_item_group,
)
from krafty_lib.warehouse.naming.lookup import (
    FIRST_GROUP_CODE,
    find_item,
    known_items,
    traded_items,
)

_MOST_MEMBERS_NAMED = 30


@dataclass(frozen=True)
class Subject:
    """`members` are the items of the source whose flows are added up.

    `base` is None for a plain item. Otherwise it is the group, or the item as a group of one.
    """

    code: int
    name: str
    members: tuple[int, ...]
    base: ItemGroup | None = None
    merged: tuple[CountryGroup, ...] = ()

    @property
    def is_group(self) -> bool:
        return self.base is not None and self.base.code >= FIRST_GROUP_CODE


def find_subjects(
    con: DuckDBPyConnection,
    items: Sequence[str],
    merge: Sequence[str] = (),
    own: OwnGroups = NO_GROUPS,
) -> list[Subject]:
    """The items or groups named, each with all the groups of countries in `merge` merged."""
    known, among, bundled = known_subjects(con, own), known_items(con), bundled_item_groups(con)
    in_use = [trader for subject in known.values() for trader in subject.merged]
    traders = [_find_trader(con, text, own, in_use) for text in merge]
    subjects = []
    for text in items:
        merged: tuple[CountryGroup, ...] = ()
        if definition := definition_of(text, own.items):
            base = _own_items(con, definition, known)
        elif (code := find_item(con, text, among=among)) in known:
            base = known[code].base or _group_of_one(code, known[code].name)
            merged = known[code].merged
        else:
            base = bundled[code]
        subjects.append(_subject(con, base, [*merged, *traders]))
        if not (subjects[-1].members or subjects[-1].code in known):
            raise KraftyError(f"The source has none of the items of {base.name}.")
    return subjects


def known_subjects(con: DuckDBPyConnection, own: OwnGroups = NO_GROUPS) -> dict[int, Subject]:
    """Every item of the source, and every analysed item or group, by code."""
    analysed = con.execute("""
        select item_code, item, definition
        from krafty_internal.catalogue
        left join krafty_internal.subject_definitions using (item_code)
        where item_code in (select item_code from krafty_internal.item_settings)
            or item_code in (select item_code from krafty_internal.settled_items)
    """).fetchall()
    traded = traded_items(con)
    subjects = {code: Subject(code, name, (code,)) for code, name in traded.items()}
    for code, name, definition in analysed:
        if definition is None:
            subjects[code] = Subject(code, name, (code,))
            continue
        stored_base, *stored_traders = json.loads(definition, object_hook=_with_tuples)
        base = _renew_items(con, ItemGroup(**stored_base), own, traded)
        traders = [_renew_countries(con, CountryGroup(**each), own) for each in stored_traders]
        subjects[code] = _subject(con, base, traders)
    return subjects


def remember(con: DuckDBPyConnection, subject: Subject) -> None:
    """Give a group or merged item its name in the catalogue, and its traders theirs in `areas`.

    Nothing is written if it is known as it is.
    """
    if subject.base is None:
        return
    definition = json.dumps([asdict(subject.base), *map(asdict, subject.merged)])
    known = "from krafty_internal.subject_definitions where item_code = ? and definition = ?"
    if con.execute(known, [subject.code, definition]).fetchall():
        return
    forget(con, subject.code)
    con.execute(
        """
        insert into krafty_internal.catalogue
            (item_code, item, has_tonnes, has_value, has_head_count)
        values (?, ?, false, false, false)
        """,
        [subject.code, subject.name],
    )
    con.execute(
        "insert into krafty_internal.subject_definitions values (?, ?, ?)",
        [subject.code, subject.base.code, definition],
    )
    for trader in subject.merged:
        con.execute("delete from krafty_internal.areas where country_code = ?", [trader.code])
        con.execute(
            read_sql("flows/settle/add_trader"),
            [trader.code, trader.name, trader.long_name, trader.members],
        )


def forget(con: DuckDBPyConnection, item_code: int) -> None:
    """Undo `remember`; an item of the source stays listed."""
    query = "delete from krafty_internal.subject_definitions where item_code = ?"
    if con.execute(query, [item_code]).fetchall() != [(0,)]:
        con.execute("delete from krafty_internal.catalogue where item_code = ?", [item_code])


def describe(con: DuckDBPyConnection, subject: Subject) -> str | None:
    """What a group or merged item is made of; None for a plain item."""
    if subject.base is None:
        return None
    sentences = []
    if subject.is_group:
        traded = traded_items(con)
        names = [f"{traded[code]} [{code}]" for code in subject.members[:_MOST_MEMBERS_NAMED]]
        more = len(subject.members) - len(names)
        sentences.append(
            f"{subject.base.name} adds up {counted(len(subject.members), 'item')} of the source: "
            + "; ".join([*names, f"and {more} more, in the table item_groups"] if more else names)
            + "."
        )
    if subject.merged:
        sentences.append(
            f"{subject.name} has the code {subject.code}. It leaves out the trade inside "
            f"{listed(trader.name for trader in subject.merged)}, with the same members every year."
        )
    return " ".join(sentences)


def _subject(con: DuckDBPyConnection, base: ItemGroup, traders: Sequence[CountryGroup]) -> Subject:
    merged = tuple(sorted({each.code: each for each in traders}.values(), key=lambda t: t.name))
    if base.code < FIRST_GROUP_CODE:
        members: tuple[int, ...] = (base.code,)
        if not merged:
            return Subject(base.code, base.name, members)
    else:
        query = "select krafty_internal.counted_members(?::integer[])"
        members = tuple(con.execute(query, [base.listed]).fetchall()[0][0])
        if not merged:
            return Subject(base.code, base.name, members, base)

    for one, other in combinations(merged, 2):
        if shared := sorted(set(one.members) & set(other.members)):
            query = "select short_name from krafty_internal.areas where country_code = ?"
            ((country,),) = con.execute(query, shared[:1]).fetchall()
            raise KraftyError(
                f"{one.name} and {other.name} can't both be merged: {country} is in both."
            )
    code = made_code(base.code, sorted(trader.code for trader in merged))
    each = "each " * (len(merged) > 1)
    name = f"{base.name} ({listed(trader.name for trader in merged)} {each}as one)"
    return Subject(code, name, members, base, merged)


def _group_of_one(code: int, name: str) -> ItemGroup:
    return ItemGroup(code, name, (code,), adds_weights=True)


def _own_items(
    con: DuckDBPyConnection, definition: tuple[str, tuple[str, ...]], known: dict[int, Subject]
) -> ItemGroup:
    in_use = (subject.base for subject in known.values() if subject.base)
    same = (group for group in in_use if (group.name, group.typed) == definition)
    return next(same, None) or own_item_group(con, *definition)


def _find_trader(
    con: DuckDBPyConnection, text: str, own: OwnGroups, in_use: Sequence[CountryGroup]
) -> CountryGroup:
    if definition := definition_of(text, own.countries):
        return own_country_group(con, *definition)
    earlier = next((trader for trader in in_use if fold(trader.name) == fold(text)), None)
    if trader := earlier or bundled_country_group(con, text):
        return trader
    raise no_country_group(con, text, own)


def _renew_items(
    con: DuckDBPyConnection, stored: ItemGroup, own: OwnGroups, traded: dict[int, str]
) -> ItemGroup:
    """A user's names keep the codes that they first meant, until the definition is edited."""
    if stored.code < FIRST_GROUP_CODE:
        return _group_of_one(stored.code, traded.get(stored.code, stored.name))
    definition = definition_of(stored.name, own.items)
    if definition and definition[1] != stored.typed:
        return own_item_group(con, *definition)
    return stored if stored.typed else bundled_item_groups(con).get(stored.code, stored)


def _renew_countries(con: DuckDBPyConnection, stored: CountryGroup, own: OwnGroups) -> CountryGroup:
    """Membership stays as first analysed, unless the user defines it otherwise."""
    definition = definition_of(stored.name, own.countries)
    if definition and definition[1] != stored.typed:
        return own_country_group(con, *definition)
    return stored


def _with_tuples(fields: dict[str, Any]) -> dict[str, Any]:
    return {
        key: tuple(value) if isinstance(value, list) else value for key, value in fields.items()
    }
