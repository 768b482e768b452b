"""Builds the warehouse's tables, views and macros from sql/, and describes them."""

import hashlib
import re
import tomllib
from graphlib import TopologicalSorter

from duckdb import DuckDBPyConnection

from krafty_lib.warehouse.sql_files import SQL_ROOT, read_sql_folder

# Raise this when a stored table changes, and add sql/migrations/<the new version>.sql.
SCHEMA_VERSION = 1

_COMMENT = re.compile(r"--.*")
_REFERENCE = re.compile(r"\b(?:from|join)\s+(?:krafty_internal\.)?(\w+)|\bkrafty_internal\.(\w+)")


def definitions() -> dict[str, str]:
    """The SQL of every relation by name, each after those that it reads."""
    files = read_sql_folder("schema") | read_sql_folder("views") | read_sql_folder("macros")
    reads = {}
    for name, sql in files.items():
        mentioned = {a or b for a, b in _REFERENCE.findall(_COMMENT.sub("", sql))}
        reads[name] = sorted(mentioned & files.keys() - {name})
    return {name: files[name] for name in TopologicalSorter(reads).static_order()}


def glossary() -> dict[str, dict[str, str]]:
    """Descriptions of `relations`, and of `columns` by `name` or by `relation.name`."""
    merged: dict[str, dict[str, str]] = {"relations": {}, "columns": {}}
    for path in sorted((SQL_ROOT / "glossary").glob("*.toml")):
        for section, entries in tomllib.loads(path.read_text(encoding="utf-8")).items():
            merged[section] |= entries
    return merged


def definitions_digest() -> str:
    """Differs whenever a release of krafty words any definition or description differently."""
    return hashlib.sha256(repr((definitions(), glossary())).encode()).hexdigest()


def apply_schema(con: DuckDBPyConnection) -> None:
    """Create the tables that are missing, and every view and macro anew."""
    con.execute("create schema if not exists krafty_internal")
    for sql in definitions().values():
        con.execute(sql)
    _describe(con)
    con.execute("delete from krafty_internal.format")
    con.execute(
        "insert into krafty_internal.format values (?, ?)", [SCHEMA_VERSION, definitions_digest()]
    )


def _describe(con: DuckDBPyConnection) -> None:
    terms = glossary()
    macros, views = read_sql_folder("macros"), read_sql_folder("views")
    statements = []
    for relation, description in terms["relations"].items():
        kind = "macro table" if relation in macros else "view" if relation in views else "table"
        statements.append(f"comment on {kind} {relation} is {_literal(description)}")
        if relation in macros:
            continue
        for column, *_ in con.execute(f"describe {relation}").fetchall():
            text = terms["columns"].get(f"{relation}.{column}") or terms["columns"].get(column)
            if text:
                statements.append(f'comment on column {relation}."{column}" is {_literal(text)}')
    con.execute(";".join(statements))


def _literal(text: str) -> str:
    # COMMENT takes no parameters.
    return "'" + text.replace("'", "''") + "'"
