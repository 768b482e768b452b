"""The tables, views and macros that sql/ defines, and their descriptions."""

import re
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from graphlib import TopologicalSorter
from typing import Self

from krafty_lib.warehouse.format import SPARE_SCHEMA
from krafty_lib.warehouse.sql_files import SQL_ROOT

_CREATES = re.compile(r"^create (?:or replace )?(\w+) (?:if not exists )?([\w.]+)", re.MULTILINE)
_COMMENT = re.compile(r"--.*")
_REFERENCE = re.compile(r"\b(?:from|join)\s+(?:krafty_internal\.)?(\w+)|\bkrafty_internal\.(\w+)")


@dataclass(frozen=True)
class Definition:
    """`kind` is table, view, macro or type; `full_name` has the schema unless that is `main`."""

    kind: str
    full_name: str
    sql: str

    @property
    def is_public(self) -> bool:
        return "." not in self.full_name

    def giving_way_to(self, taken: Sequence[str]) -> Self:
        """The definition for a file in which the user's relations have these public names."""
        if not taken:
            return self
        mention = rf"\b(view|macro|from|join)\s+({'|'.join(taken)})\b"
        name = f"{SPARE_SCHEMA}.{self.full_name}" if self.full_name in taken else self.full_name
        return replace(
            self, full_name=name, sql=re.sub(mention, rf"\1 {SPARE_SCHEMA}.\2", self.sql)
        )


@cache
def definitions() -> dict[str, Definition]:
    """Each file that creates the relation of its name, after those that it reads."""
    found = {}
    for path in sorted(SQL_ROOT.rglob("*.sql")):
        sql = path.read_text(encoding="utf-8")
        if (creates := _CREATES.search(sql)) and creates[2].rpartition(".")[2] == path.stem:
            found[path.stem] = Definition(creates[1], creates[2], sql)
    reads = {}
    for name, definition in found.items():
        mentioned = {a or b for a, b in _REFERENCE.findall(_COMMENT.sub("", definition.sql))}
        reads[name] = sorted(mentioned & found.keys() - {name})
    return {name: found[name] for name in TopologicalSorter(reads).static_order()}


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
