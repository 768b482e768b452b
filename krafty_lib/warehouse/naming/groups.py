"""Groups of items and of countries: krafty's own, and a user's."""

import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Self

from duckdb import DuckDBPyConnection

from krafty_lib.errors import KraftyError
from krafty_lib.fao.items import item_named, item_numbered
from krafty_lib.text.words import fold
from krafty_lib.warehouse.naming.lookup import (
    FIRST_GROUP_CODE,
    MISLEADING_NAMES,
    country_group_names,
    country_names,
    find_country,
    find_item,
    traded_items,
)

# Each group's name, with its members as the user typed them.
Definitions = tuple[tuple[str, tuple[str, ...]], ...]

_MADE_CODES = range(2 * FIRST_GROUP_CODE, 10**9)


@dataclass(frozen=True)
class OwnGroups:
    items: Definitions = ()
    countries: Definitions = ()

    @classmethod
    def parse(
        cls, item_groups: Mapping[str, object] | None, country_groups: Mapping[str, object] | None
    ) -> Self:
        """From the tables of those names in krafty.toml."""
        return cls(_parse(item_groups, "item_groups"), _parse(country_groups, "country_groups"))


NO_GROUPS = OwnGroups()


@dataclass(frozen=True)
class ItemGroup:
    """`listed` may hold items that the source lacks; None is every item.

    `typed` is a user's own definition, and empty for one of krafty's.
    """

    code: int
    name: str
    listed: tuple[int, ...] | None
    adds_weights: bool
    typed: tuple[str, ...] = ()


@dataclass(frozen=True)
class CountryGroup:
    code: int
    name: str
    long_name: str
    members: tuple[int, ...]
    typed: tuple[str, ...] = ()


def made_code(*parts: object) -> int:
    """A code that is the same in every warehouse, and that no source uses."""
    return _MADE_CODES[zlib.crc32(repr(parts).encode()) % len(_MADE_CODES)]


def definition_of(name: str, definitions: Definitions) -> tuple[str, tuple[str, ...]] | None:
    return next((entry for entry in definitions if fold(entry[0]) == fold(name)), None)


def bundled_item_groups(con: DuckDBPyConnection) -> dict[int, ItemGroup]:
    rows = con.execute("""
        select group_code, name, member_codes, adds_weights
        from krafty_internal.bundled_item_groups
    """).fetchall()
    return {
        code: ItemGroup(code, name, members and tuple(members), adds_weights)
        for code, name, members, adds_weights in rows
    }


def own_item_group(con: DuckDBPyConnection, name: str, typed: tuple[str, ...]) -> ItemGroup:
    """Weights are added if one of krafty's groups adds them all, or if there are no values."""
    traded, bundled = traded_items(con), bundled_item_groups(con)
    if fold(name) in map(fold, traded.values()):
        raise KraftyError(f"The source has an item called {name}; give your group another name.")
    among = traded | {code: group.name for code, group in bundled.items()}
    members: set[int] = set()
    for text in typed:
        code = _member_item(con, name, text, among)
        members.update(bundled[code].listed or traded if code in bundled else [code])

    present = members & traded.keys()
    is_alike = len(present) == 1 or any(
        group.adds_weights and present.issubset(group.listed or ()) for group in bundled.values()
    )
    valued = con.execute("select item_code from krafty_internal.catalogue where has_value")
    has_values = present.issubset(code for (code,) in valued.fetchall())
    namesakes = (code for code, group in bundled.items() if fold(group.name) == fold(name))
    code = next(namesakes, made_code("items", fold(name)))
    return ItemGroup(code, name, tuple(sorted(members)), is_alike or not has_values, typed)


def bundled_country_group(con: DuckDBPyConnection, text: str) -> CountryGroup | None:
    name = country_group_names(con).get(fold(text))
    if name is None:
        return None
    ((long_name, members),) = con.execute(
        """
        select name, member_codes from krafty_internal.bundled_country_groups where short_name = ?
        """,
        [name],
    ).fetchall()
    return _country_group(con, name, long_name, members)


def own_country_group(con: DuckDBPyConnection, name: str, typed: tuple[str, ...]) -> CountryGroup:
    if fold(name) in country_names(con):
        raise KraftyError(f"{name} is a country; give your group another name.")
    members: set[int] = set()
    for text in typed:
        group = None if fold(text) in country_names(con) else bundled_country_group(con, text)
        try:
            members.update(group.members if group else [find_country(con, text)])
        except KraftyError as error:
            raise KraftyError(f"In the group {name}: {error}") from error
    if len(members) < 2 or max(members) >= FIRST_GROUP_CODE:
        raise KraftyError(
            f"The group {name} needs two or more countries, or one of krafty's own groups."
        )
    return _country_group(con, name, name, sorted(members), typed)


def no_country_group(con: DuckDBPyConnection, text: str, own: OwnGroups) -> KraftyError:
    names = country_group_names(con) | {fold(name): name for name, _ in own.countries}
    close = dict.fromkeys(names[name] for name in get_close_matches(fold(text), names))
    hint = f"Did you mean {' or '.join(close)}? " if close else ""
    return KraftyError(
        f"There is no group of countries {text!r}. {hint}The table country_groups lists the blocs "
        "and regions, and [country_groups] in krafty.toml takes your own."
    )


def _country_group(
    con: DuckDBPyConnection,
    name: str,
    long_name: str,
    members: Sequence[int],
    typed: tuple[str, ...] = (),
) -> CountryGroup:
    query = "select krafty_internal.with_former_states(?::integer[])"
    ((codes,),) = con.execute(query, [members]).fetchall()
    return CountryGroup(made_code("countries", fold(name)), name, long_name, tuple(codes), typed)


def _member_item(con: DuckDBPyConnection, group: str, text: str, among: Mapping[int, str]) -> int:
    """An item of FAO's that the source lacks is still a member; an unknown name is a slip."""
    known = item_numbered(int(text)) if text.isdecimal() else item_named(text)
    is_absent = known and known.code not in among and fold(text) not in map(fold, among.values())
    if known and known.code and is_absent and fold(text) not in MISLEADING_NAMES:
        return known.code
    try:
        return find_item(con, text, among=among)
    except KraftyError as error:
        raise KraftyError(f"In the group {group}: {error}") from error


def _parse(table: Mapping[str, object] | None, title: str) -> Definitions:
    definitions: dict[str, tuple[str, tuple[str, ...]]] = {}
    for name, members in (table or {}).items():
        if not (
            isinstance(members, list | tuple)
            and members
            and all(type(member) in (str, int) for member in members)
        ):
            raise KraftyError(
                f'[{title}] takes lists of names or codes, as in {name} = ["...", "..."]; '
                f"got {members!r}."
            )
        if not any(map(str.isalpha, name)):
            raise KraftyError(f"A name in [{title}] needs a letter; got {name!r}.")
        if fold(name) in definitions:
            raise KraftyError(f"[{title}] has {name} twice.")
        definitions[fold(name)] = (" ".join(name.split()), tuple(map(str, members)))
    return tuple(definitions.values())
