"""Runs a user's own SQL so that it changes neither the warehouse nor any other file.

A read-only connection protects only the database: settings, secrets, COPY and some table functions
still write files, the last two even inside a SELECT. So only what is known to read is let through.
"""

import re
from itertools import pairwise
from typing import NoReturn

import duckdb
from duckdb import DuckDBPyConnection, DuckDBPyRelation

from krafty_lib.errors import KraftyError

# How a statement may begin. Variables and temporary relations last only for the command.
_READING_STATEMENT = re.compile(
    r"""
    (explain \s (analy[sz]e \s | \( [^)]* \) \s)?)?
    (select | from | with | values | table | pivot | unpivot | describe | desc | show | summarize
     | \( | set \s variable
     | pragma \s (table_info | storage_info | show\w* | database_list | database_size | version)
     | call \s (pragma | duckdb)_\w+
     | create \s (or \s replace \s)? temp(orary)? \s (table | view | macro | function)
    ) \s
    """,
    re.VERBOSE,
)
# Of DuckDB's own table functions. `query` is missing because it runs a text as SQL.
_READING_FUNCTION = re.compile(
    r"(read|parquet|duckdb|pragma|pg|icu)_\w+"
    r"|sniff_csv|glob|json_each|json_tree|range|generate_series|unnest|repeat|summary|query_table"
)
_TOKEN = re.compile(rb'"[^"]*"|\w+|.', re.DOTALL)


def run_read_only(con: DuckDBPyConnection, sql: str) -> DuckDBPyRelation | None:
    """The rows of the last statement; None if it returns none."""
    listed = "select function_name from duckdb_functions() where function_type = 'table'"
    table_functions = {name for (name,) in con.execute(listed).fetchall()}
    for statement in con.extract_statements(sql):
        _refuse_writing(list(_tokens(statement.query).values()), table_functions)
    sql = _with_copy_as_a_name(con, sql)
    # As in any other client, a name that both the user and krafty have means the user's.
    con.execute("set schema = 'main'")
    con.execute("set autoinstall_known_extensions = false; set lock_configuration = true")
    return con.sql(_without_ending(sql))


def _refuse_writing(tokens: list[str], table_functions: set[str]) -> None:
    if not _READING_STATEMENT.match(" ".join([*tokens, ""])):
        _refuse(f"statement that begins with {' '.join(tokens[:2]).upper()}")
    for token, following in pairwise(tokens):
        name = token.strip('"')
        if following == "(" and name in table_functions and not _READING_FUNCTION.fullmatch(name):
            _refuse(f"{name}()")


def _with_copy_as_a_name(con: DuckDBPyConnection, sql: str) -> str:
    """In quotes the word can name a column, but can't begin a COPY within a query."""
    encoded = sql.encode()
    for start, token in reversed(_tokens(sql).items()):
        if token == "copy":
            end = start + len(token)
            encoded = b'"'.join([encoded[:start], encoded[start:end], encoded[end:]])
    try:
        con.extract_statements(encoded.decode())
    except duckdb.ParserException:
        _refuse("COPY")
    return encoded.decode()


def _tokens(sql: str) -> dict[int, str]:
    """The first word or sign of each token but comments, by the byte at which it starts."""
    encoded = sql.encode()
    return {
        start: token[0].decode(errors="replace").lower()
        for start, kind in duckdb.tokenize(sql)
        if kind != duckdb.token_type.comment and (token := _TOKEN.match(encoded, start))
    }


def _without_ending(sql: str) -> str:
    """DuckDB can't show the rows of a query that has a comment after its semicolon."""
    start, last = max(_tokens(sql).items(), default=(0, ""))
    return sql.encode()[:start].decode() if last == ";" else sql


def _refuse(what: str) -> NoReturn:
    raise KraftyError(
        f"`krafty sql` is read-only, and runs no {what}. "
        "To save rows, add --format csv and redirect the output; to write, use DuckDB."
    )
