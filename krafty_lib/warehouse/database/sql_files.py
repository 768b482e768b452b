"""The files in sql/, as installed."""

import hashlib
import os
from functools import cache
from pathlib import Path

import krafty_lib.sql

SQL_ROOT = Path(krafty_lib.sql.__file__).parent


@cache
def read_sql(name: str) -> str:
    """The text of a file, named without its ending: `read_sql("flows/trade_flows")`."""
    return (SQL_ROOT / f"{name}.sql").read_text(encoding="utf-8")


def read_sql_folder(folder: str) -> dict[str, str]:
    """The text of each file in a folder, by its name."""
    paths = sorted((SQL_ROOT / folder).glob("*.sql"))
    return {path.stem: read_sql(f"{folder}/{path.stem}") for path in paths}


@cache
def sql_digest() -> str:
    """Differs whenever a release of krafty words its SQL or its descriptions differently."""
    digest = hashlib.sha256()
    # Every command waits for this, and pathlib would take three times as long.
    for folder, _, names in sorted(os.walk(SQL_ROOT)):
        for name in sorted(name for name in names if name.endswith((".sql", ".toml"))):
            with open(f"{folder}/{name}", "rb", buffering=0) as file:  # noqa: PTH123
                digest.update(file.read())
    return digest.hexdigest()


def literal(text: str) -> str:
    """Text as an SQL string, for the statements that take no parameters."""
    return "'" + text.replace("'", "''") + "'"
