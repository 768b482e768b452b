"""What can be analysed as one item: an item of the source or a group, with countries merged."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Self

from duckdb import DuckDBPyConnection

from krafty_lib.errors import KraftyError
from krafty_lib.warehouse.lookup import find_item, traded_items

Definitions = tuple[tuple[str, tuple[str, ...]], ...]


@dataclass(frozen=True)
class OwnGroups:
    """A user's groups: each name, with its members as typed."""

    items: Definitions = ()
    countries: Definitions = ()

    @classmethod
    def parse(
        cls, item_groups: Mapping[str, object] | None, country_groups: Mapping[str, object] | None
    ) -> Self:
        return cls()


NO_GROUPS = OwnGroups()


@dataclass(frozen=True)
class Subject:
    code: int
    name: str
    members: tuple[int, ...]


def find_subjects(
    con: DuckDBPyConnection,
    items: Sequence[str],
    merge: Sequence[str] = (),
    own: OwnGroups = NO_GROUPS,
) -> list[Subject]:
    if merge:
        raise KraftyError(f"There is no group of countries {merge[0]!r}.")
    traded, known = traded_items(con), known_subjects(con, own)
    return [known[find_item(con, text, among=traded)] for text in items]


def known_subjects(con: DuckDBPyConnection, own: OwnGroups = NO_GROUPS) -> dict[int, Subject]:
    """Every item of the source, and every analysed one, by code."""
    analysed = con.execute("""
        select item_code, item from krafty_internal.catalogue
        semi join krafty_internal.settled_items using (item_code)
    """).fetchall()
    names = traded_items(con) | dict(analysed)
    return {code: Subject(code, name, (code,)) for code, name in names.items()}
