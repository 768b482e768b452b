"""Gives a warehouse the relations of this release, whichever release wrote it."""

from dataclasses import dataclass

from duckdb import CatalogException, DuckDBPyConnection

from krafty_lib.errors import KraftyError
from krafty_lib.warehouse.definitions import Definition, definitions, definitions_digest, glossary
from krafty_lib.warehouse.sql_files import literal, read_sql
from krafty_lib.words import listed

# Raise this when a released table changes, and add sql/migrations/from_<the old version>.sql.
SCHEMA_VERSION = 2

_PUBLIC_COLUMNS = """
    select table_name, column_name from duckdb_columns()
    where database_name = current_database() and schema_name = 'main' and table_name in ?
"""


@dataclass(frozen=True)
class Format:
    schema_version: int
    definitions_digest: str
    public_names: list[str]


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
    """Bring every table to its present shape, and create every view and macro anew."""
    stored = stored_format(con)
    wanted = definitions().values()
    public = [each.full_name for each in wanted if each.is_public]
    present = con.execute(read_sql("runs/present_relations")).fetchall()
    _refuse_to_overwrite(present, public, stored.public_names if stored else [])

    con.begin()
    con.execute("create schema if not exists krafty_internal")
    tables = {name for name, kind, _ in present if kind == "table"}
    for name, kind, _ in present:
        if "." in name and kind != "table":
            con.execute(f"drop {kind} if exists {name}")
    for each in wanted:
        if each.full_name in tables:
            _reshape(con, each)
        else:
            con.execute(each.sql)
    for version in range(stored.schema_version if stored else SCHEMA_VERSION, SCHEMA_VERSION):
        con.execute(read_sql(f"migrations/from_{version}"))
    _drop_retired_tables(con)
    _describe(con)
    con.execute("delete from krafty_internal.format")
    con.execute(
        "insert into krafty_internal.format values (?, ?, ?)",
        [SCHEMA_VERSION, definitions_digest(), public],
    )
    con.commit()
    if stored and stored.schema_version < SCHEMA_VERSION:
        from krafty_lib.warehouse.backfill import backfill  # too slow an import for a mere query

        backfill(con)


def _refuse_to_overwrite(
    present: list[tuple[str, str, bool]], public: list[str], ours: list[str]
) -> None:
    # Replacing one of ours drops its description, which tells that it is now the user's.
    theirs = {name for name, _, is_described in present if not (name in ours and is_described)}
    if taken := sorted(theirs.intersection(public)):
        raise KraftyError(
            f"The database has its own {listed(taken)}, and krafty needs that name. "
            "Give yours another name in DuckDB, or choose another file with --db."
        )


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


def _drop_retired_tables(con: DuckDBPyConnection) -> None:
    wanted = {each.full_name for each in definitions().values()}
    for name, kind, _ in con.execute(read_sql("runs/present_relations")).fetchall():
        if "." in name and kind == "table" and name not in wanted:
            con.execute(f"drop table {name}")


def _describe(con: DuckDBPyConnection) -> None:
    terms = glossary()
    relations, columns = terms["relations"], terms["columns"]
    statements = []
    for relation, text in relations.items():
        kind = definitions()[relation].kind.replace("macro", "macro table")
        statements.append(f"comment on {kind} {relation} is {literal(text)}")
    for relation, column in con.execute(_PUBLIC_COLUMNS, [list(relations)]).fetchall():
        if text := columns.get(f"{relation}.{column}") or columns.get(column, ""):
            statements.append(f'comment on column {relation}."{column}" is {literal(text)}')
    con.execute(";".join(statements))
