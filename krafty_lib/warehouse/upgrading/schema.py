"""Gives a warehouse the relations of this release, whichever release wrote it."""

from dataclasses import astuple, dataclass, replace

from duckdb import DuckDBPyConnection

from krafty_lib.errors import KraftyError
from krafty_lib.text.progress import say
from krafty_lib.text.words import listed
from krafty_lib.warehouse.database.definitions import (
    Definition,
    definitions,
    glossary,
    with_readers,
)
from krafty_lib.warehouse.database.format import SCHEMA_VERSION, SPARE_SCHEMA, StoredFormat
from krafty_lib.warehouse.database.rows import fetch
from krafty_lib.warehouse.database.sql_files import literal, read_sql, sql_digest

_FIRST_TO_LIST_INTERNAL_NAMES = 3
_COLUMNS = """
    select concat_ws('.', nullif(schema_name, 'main'), table_name) as relation, column_name
    from duckdb_columns()
    where database_name = current_database() and relation in ?
"""


@dataclass(frozen=True)
class Relation:
    """A table, view or macro that the file has. `full_name` has the schema unless that is main."""

    full_name: str
    kind: str
    is_in_main: bool
    is_described: bool


def apply_schema(con: DuckDBPyConnection, stored: StoredFormat | None) -> None:
    """Bring every table to its present shape, and create every view and macro anew."""
    ours, theirs = _by_owner(con, stored)
    taken = sorted(theirs.keys() & {n for n, each in definitions().items() if each.is_public})
    if taken and not stored:
        raise KraftyError(
            f"The database has its own {listed(taken)}, and krafty needs that name. "
            "Give yours another name in DuckDB, or choose another file with --db."
        )
    wanted = _giving_way_to(taken)
    names = [each.full_name for each in wanted.values()]
    version = stored.schema_version if stored else SCHEMA_VERSION

    con.begin()
    for schema in ["krafty_internal", *([SPARE_SCHEMA] if taken else [])]:
        con.execute(f"create schema if not exists {schema}")
    for name in sorted(theirs.keys() & names):
        _rename(con, theirs[name])
    tables = {each.full_name for each in ours if each.kind == "table"}
    for each in ours:
        if each.kind != "table":
            con.execute(f"drop {each.kind} {each.full_name}")
    for definition in wanted.values():
        if taken:  # a definition that names no schema is created in the first of the path
            path = "main" if definition.is_public else f"{SPARE_SCHEMA},main"
            con.execute(f"set search_path = '{path}'")
        if definition.full_name in tables:
            _reshape(con, definition)
        else:
            con.execute(definition.sql)
    renewed = StoredFormat(SCHEMA_VERSION, sql_digest(), names)
    renewed.prefer_own_names(con)
    for older in range(version, SCHEMA_VERSION):
        con.execute(read_sql(f"migrations/from_{older}"))
    for retired in sorted(tables.difference(names)):
        con.execute(f"drop table {retired}")
    _describe(con, wanted)
    con.execute("delete from krafty_internal.format")
    con.execute("insert into krafty_internal.format values (?, ?, ?)", astuple(renewed))
    con.commit()

    for name in taken:
        say(f"Your own {name} stays. While it has that name, krafty's is {wanted[name].full_name}.")
    if version < SCHEMA_VERSION:
        from krafty_lib.warehouse.upgrading.backfill import backfill  # it imports NumPy

        backfill(con)


def _giving_way_to(taken: list[str]) -> dict[str, Definition]:
    """A user's relation keeps its name. Ours, and what reads ours, goes to the spare schema."""
    displaced = with_readers(taken)
    return {
        name: replace(each, full_name=f"{SPARE_SCHEMA}.{name}")
        if each.is_public and name in displaced
        else each
        for name, each in definitions().items()
    }


def _by_owner(
    con: DuckDBPyConnection, stored: StoredFormat | None
) -> tuple[list[Relation], dict[str, Relation]]:
    """krafty's relations, and the user's by their full names."""
    names = set(stored.own_names if stored else ())
    if stored and stored.schema_version < _FIRST_TO_LIST_INTERNAL_NAMES:
        query = read_sql(f"migrations/internal_names_of_{stored.schema_version}")
        names |= {f"krafty_internal.{name}" for (name,) in con.execute(query).fetchall()}
    tables = {each.full_name for each in definitions().values() if each.kind == "table"}

    def is_ours(relation: Relation) -> bool:
        # Replacing a public view or macro drops its description: it is then the user's.
        is_replaced = relation.is_in_main and not relation.is_described
        return relation.full_name in names and (relation.full_name in tables or not is_replaced)

    present = fetch(con, Relation, "runs/present_relations")
    return list(filter(is_ours, present)), {r.full_name: r for r in present if not is_ours(r)}


def _rename(con: DuckDBPyConnection, theirs: Relation) -> None:
    """Inside krafty's own schemas, it is the user's relation that gives way."""
    old, (schema, _, name) = theirs.full_name, theirs.full_name.partition(".")
    if theirs.kind not in ("table", "view"):
        raise KraftyError(f"krafty needs the name of your macro {old}. Move yours to main.")
    con.execute(f"alter {theirs.kind} {old} rename to my_{name}")
    say(f"krafty needs the name {old}, so your own {theirs.kind} is now {schema}.my_{name}.")


def _reshape(con: DuckDBPyConnection, table: Definition) -> None:
    """Carry the rows into the present columns; a new column takes its default."""
    schema, dot, name = table.full_name.rpartition(".")
    new, old = table.full_name, f"{schema}{dot}krafty_old_shape"
    con.execute(f"alter table {new} rename to krafty_old_shape")
    con.execute(table.sql)
    before, after = (con.execute(f"describe {each}").fetchall() for each in (old, new))
    if before == after:
        con.execute(f"drop table {new}; alter table {old} rename to {name}")
    else:
        kept = {column for column, *_ in before} & {column for column, *_ in after}
        columns = ", ".join(f'"{column}"' for column in sorted(kept))
        con.execute(f"insert into {new} by name select {columns} from {old}; drop table {old}")


def _describe(con: DuckDBPyConnection, wanted: dict[str, Definition]) -> None:
    terms = glossary()
    relations, columns = terms["relations"], terms["columns"]
    statements = []
    for name, text in relations.items():
        kind = wanted[name].kind.replace("macro", "macro table")
        statements.append(f"comment on {kind} {wanted[name].full_name} is {literal(text)}")
    names = {wanted[name].full_name: name for name in relations}
    for relation, column in con.execute(_COLUMNS, [list(names)]).fetchall():
        if text := columns.get(f"{names[relation]}.{column}") or columns.get(column, ""):
            statements.append(f'comment on column {relation}."{column}" is {literal(text)}')
    con.execute(";".join(statements))
