"""The tables, views and macros that sql/ defines, and their descriptions."""

import re
import tomllib
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, cached_property
from graphlib import TopologicalSorter

from krafty_lib.warehouse.database.sql_files import SQL_ROOT

_CREATES = re.compile(r"^create (?:or replace )?(\w+) (?:if not exists )?([\w.]+)", re.MULTILINE)
_COMMENT = re.compile(r"--.*")
_REFERENCE = re.compile(r"\b(?:from|join)\s+(?:krafty_internal\.)?(\w+)|\bkrafty_internal\.(\w+)")


@dataclass(frozen=True)
class Definition:
    """`kind` is table, view or macro; `full_name` has the schema unless that is `main`."""

    kind: str
    full_name: str
    sql: str

    @property
    def is_public(self) -> bool:
        return "." not in self.full_name

    @cached_property
    def mentions(self) -> set[str]:
        """The names, without their schemas, of what it reads or calls."""
        return {a or b for a, b in _REFERENCE.findall(_COMMENT.sub("", self.sql))}


@cache
def definitions() -> dict[str, Definition]:
    """Each file that creates the relation of its name, after those that it reads."""
    found = {}
    for path in sorted(SQL_ROOT.rglob("*.sql")):
        sql = path.read_text(encoding="utf-8")
        if (creates := _CREATES.search(sql)) and creates[2].rpartition(".")[2] == path.stem:
            found[path.stem] = Definition(creates[1], creates[2], sql)
    reads = {name: sorted(each.mentions & found.keys() - {name}) for name, each in found.items()}
    return {name: found[name] for name in TopologicalSorter(reads).static_order()}


def with_readers(names: Iterable[str]) -> set[str]:
    """These names, and those of all that reads them, however indirectly."""
    reached = set(names)
    for name, definition in definitions().items():
        if definition.mentions & reached:
            reached.add(name)
    return reached


def public_tables() -> list[str]:
    """The tables and views that users query."""
    public = [each for each in definitions().values() if each.is_public]
    return sorted(each.full_name for each in public if each.kind in ("table", "view"))


def glossary() -> dict[str, dict[str, str]]:
    """Descriptions of `relations`, and of `columns` by `name` or by `relation.name`."""
    merged: dict[str, dict[str, str]] = {"relations": {}, "columns": {}}
    for path in sorted(SQL_ROOT.glob("glossary/*.toml")):
        for section, entries in tomllib.loads(path.read_text(encoding="utf-8")).items():
            merged[section] |= entries
    return merged
