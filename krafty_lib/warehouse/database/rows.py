"""The result of a query in sql/ as frozen rows."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import fields
from typing import TYPE_CHECKING, TypeVar

from duckdb import DuckDBPyConnection

from krafty_lib.warehouse.database.sql_files import read_sql

if TYPE_CHECKING:
    from _typeshed import DataclassInstance

Row = TypeVar("Row", bound="DataclassInstance")
Key = TypeVar("Key")


def fetch(con: DuckDBPyConnection, kind: type[Row], query: str, **parameters: object) -> list[Row]:
    """Run a file of sql/, and keep the columns that `kind` has fields for."""
    result = con.execute(read_sql(query), parameters)
    columns = [name for name, *_ in result.description]
    wanted = [columns.index(field.name) for field in fields(kind)]
    return [kind(*[row[place] for place in wanted]) for row in result.fetchall()]


def grouped(rows: Iterable[Row], key: Callable[[Row], Key]) -> dict[Key, list[Row]]:
    """Rows by key, in their order; a key without rows gives an empty list."""
    groups = defaultdict(list)
    for row in rows:
        groups[key(row)].append(row)
    return groups
