"""Builds the warehouse's tables, views and macros from sql/, and describes them."""

import hashlib
import re
import tomllib
from dataclasses import dataclass
from functools import cache
from graphlib import TopologicalSorter

from duckdb import CatalogException, DuckDBPyConnection

from krafty_lib.errors import KraftyError
from krafty_lib.warehouse.sql_files import SQL_ROOT, literal, read_sql_folder

# Raise this when a released table changes, and migrate older files in `apply_schema`.
SCHEMA_VERSION = 1

_SUBJECTS = ("runs", "flows", "clusters", "changes")
_CREATES = re.compile(r"^create (?:or replace )?(table|view|macro|type)\b", re.MULTILINE)
_COMMENT = re.compile(r"--.*")
_REFERENCE = re.compile(r"\b(?:from|join)\s+(?:krafty_internal\.)?(\w+)|\bkrafty_internal\.(\w+)")


@dataclass(frozen=True)
class Format:
    schema_version: int
    definitions_digest: str
    public_names: list[str]


@cache
def definitions() -> dict[str, str]:
    """The SQL of every relation by name, each after those that it reads."""
    files = {
        name: sql
        for subject in _SUBJECTS
        for name, sql in read_sql_folder(subject).items()
        if _CREATES.search(sql)
    }
    reads = {}
    for name, sql in files.items():
        mentioned = {a or b for a, b in _REFERENCE.findall(_COMMENT.sub("", sql))}
        reads[name] = sorted(mentioned & files.keys() - {name})
    return {name: files[name] for name in TopologicalSorter(reads).static_order()}


def names_of(kind: str) -> set[str]:
    """The names of our tables, views or macros."""
    return {name for name, sql in definitions().items() if kind in _CREATES.findall(sql)}


def glossary() -> dict[str, dict[str, str]]:
    """Descriptions of `relations`, and of `columns` by `name` or by `relation.name`."""
    merged: dict[str, dict[str, str]] = {"relations": {}, "columns": {}}
    for path in sorted((SQL_ROOT / "glossary").glob("*.toml")):
        for section, entries in tomllib.loads(path.read_text(encoding="utf-8")).items():
            merged[section] |= entries
    return merged


def public_tables() -> list[str]:
    """The tables and views that users query."""
    return sorted(glossary()["relations"].keys() - names_of("macro"))


@cache
def definitions_digest() -> str:
    """Differs whenever a release of krafty words any of its SQL or descriptions differently."""
    digest = hashlib.sha256()
    for path in sorted([*SQL_ROOT.glob("*/*.sql"), *SQL_ROOT.glob("*/*.toml")]):
        digest.update(path.read_bytes())
    return digest.hexdigest()


def stored_format(con: DuckDBPyConnection) -> Format | None:
    """What the file says of itself; None if krafty never wrote to it."""
    try:
        (version,), *_ = con.execute("select schema_version from krafty_internal.format").fetchall()
    except CatalogException:
        return None
    if version > SCHEMA_VERSION:
        raise KraftyError(
            f"This warehouse has schema version {version}, from a newer krafty; this one reads up "
            f"to version {SCHEMA_VERSION}. Upgrade krafty to use it."
        )
    return Format(*con.execute("from krafty_internal.format").fetchall()[0])


def is_up_to_date(con: DuckDBPyConnection) -> bool:
    stored = stored_format(con)
    return stored is not None and stored.definitions_digest == definitions_digest()


def apply_schema(con: DuckDBPyConnection) -> None:
    """Create the tables that are missing, and every view and macro anew."""
    relations = definitions()
    public = [name for name, sql in relations.items() if f"krafty_internal.{name}" not in sql]
    _refuse_to_overwrite(con, public)
    con.begin()
    con.execute("create schema if not exists krafty_internal")
    for sql in relations.values():
        con.execute(sql)
    _describe(con)
    con.execute("delete from krafty_internal.format")
    con.execute(
        "insert into krafty_internal.format values (?, ?, ?)",
        [SCHEMA_VERSION, definitions_digest(), public],
    )
    con.commit()


def _refuse_to_overwrite(con: DuckDBPyConnection, public: list[str]) -> None:
    stored = stored_format(con)
    new_names = set(public) - set(stored.public_names if stored else ())
    if taken := sorted(new_names & {name.lower() for (name,) in con.sql("show tables").fetchall()}):
        raise KraftyError(
            f"The database has its own {', '.join(taken)}, and krafty needs that name. "
            "Rename it, or choose another file with --db."
        )


def _describe(con: DuckDBPyConnection) -> None:
    terms = glossary()
    macros, views = names_of("macro"), names_of("view")
    statements = []
    for relation, description in terms["relations"].items():
        kind = "macro table" if relation in macros else "view" if relation in views else "table"
        statements.append(f"comment on {kind} {relation} is {literal(description)}")
        if relation in macros:
            continue
        for column, *_ in con.execute(f"describe {relation}").fetchall():
            text = terms["columns"].get(f"{relation}.{column}") or terms["columns"].get(column)
            if text:
                statements.append(f'comment on column {relation}."{column}" is {literal(text)}')
    con.execute(";".join(statements))
