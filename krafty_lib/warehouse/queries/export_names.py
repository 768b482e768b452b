"""Has the public views give their names as enums, which are written in half the time of text."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from duckdb import DuckDBPyConnection

from krafty_lib.warehouse.database.connection import another_connection
from krafty_lib.warehouse.database.definitions import definitions, public_tables

# The small relations from which the large views take their names.
_NAMES = {
    "areas": ("iso3", "country", "short_name", "region"),
    "item_measures": ("item", "unit", "other_unit"),
}


@contextmanager
def names_as_enums(
    con: DuckDBPyConnection, item_codes: Sequence[int]
) -> Iterator[DuckDBPyConnection]:
    """A connection to the same views, defined anew in memory over the warehouse's tables.

    Given items, it knows no others, since a Parquet file lists every value of an enum.
    """
    ((warehouse,),) = con.execute("select current_database()").fetchall()
    needed = _read_by_public_tables()
    with another_connection(con) as other:
        other.execute("attach or replace ':memory:' as krafty_enums; use krafty_enums")
        other.execute("create schema krafty_internal")
        for name, each in definitions().items():
            stored = f'"{warehouse}".{each.full_name}'
            if name in _NAMES:
                _copy_with_enums(other, name, stored, item_codes)
            elif each.kind == "table":
                other.execute(f"create view {each.full_name} as from {stored}")
            elif name in needed:  # the others are slow to create
                other.execute(each.sql)
        yield other


def _read_by_public_tables() -> set[str]:
    reached = set(public_tables())
    for name, definition in reversed(definitions().items()):
        if name in reached:
            reached |= definition.mentions
    return reached


def _copy_with_enums(
    con: DuckDBPyConnection, name: str, stored: str, item_codes: Sequence[int]
) -> None:
    copy = f"krafty_internal.{name}"
    rows = con.sql(f"from {stored}")
    if item_codes and "item_code" in rows.columns:
        rows = rows.filter(f"item_code in {list(item_codes)}")
    rows.create(copy)
    for column in _NAMES[name]:
        # In order, so that rows sort as they do by text; and never empty, which DuckDB refuses.
        values = f"select distinct coalesce({column}, '') from {copy} order by 1"
        con.execute(f"create type {name}_{column} as enum ({values})")
        con.execute(f"alter table {copy} alter {column} type {name}_{column}")
