"""Ties the names given to --item to the items that they meant.

Looked up afresh in each release, "wheat" could slide to "Wheat and meslin flour" under a schedule.
"""

from collections.abc import Iterable, Sequence
from contextlib import suppress

from duckdb import DuckDBPyConnection

from krafty_lib.errors import KraftyError
from krafty_lib.warehouse.naming.subjects import Subject, find_subjects


def pinned_items(con: DuckDBPyConnection, names: Sequence[str]) -> dict[str, int]:
    pinned = dict(con.execute("select name, item_code from krafty_internal.item_pins").fetchall())
    return {name: pinned[name.lower()] for name in names if name.lower() in pinned}


def pin(con: DuckDBPyConnection, names: Sequence[str], among: Iterable[Subject]) -> None:
    """Pin the names that mean an item of these subjects. A pin never moves; a group needs none."""
    members = {member for subject in among for member in subject.members}
    for name in {name.lower() for name in names if not pinned_items(con, [name])}:
        with suppress(KraftyError):
            (subject,) = find_subjects(con, [name])
            if subject.base is None and subject.code in members:
                insert = "insert into krafty_internal.item_pins values (?, ?)"
                con.execute(insert, [name, subject.code])


def unpin(con: DuckDBPyConnection, item_code: int) -> None:
    con.execute("delete from krafty_internal.item_pins where item_code = ?", [item_code])


def unpin_all(con: DuckDBPyConnection) -> None:
    con.execute("delete from krafty_internal.item_pins")
