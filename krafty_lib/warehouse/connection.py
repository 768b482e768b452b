"""Opens a warehouse file."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import duckdb
from duckdb import DuckDBPyConnection

from krafty_lib.warehouse.schema import apply_schema

# DuckDB 2's own format can't be opened by 1.x clients.
STORAGE_VERSION = "v1.2.0"


@contextmanager
def open_for_writing(path: Path) -> Iterator[DuckDBPyConnection]:
    """Create or open a file that nobody else uses, with the schema up to date."""
    with duckdb.connect(path, config={"storage_compatibility_version": STORAGE_VERSION}) as con:
        apply_schema(con)
        yield con


@contextmanager
def open_for_reading(path: Path) -> Iterator[DuckDBPyConnection]:
    with duckdb.connect(path, read_only=True) as con:
        yield con
