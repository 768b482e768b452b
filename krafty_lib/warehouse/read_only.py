"""Runs a user's own SQL so that it changes neither the warehouse nor any other file."""

import re

from duckdb import DuckDBPyConnection, DuckDBPyRelation

from krafty_lib.errors import KraftyError

# The warehouse is attached read-only, so those of these that write reach temporary tables alone.
# The others, such as ATTACH and COPY, could open or replace a file. A PIVOT is a MULTI.
_HARMLESS = {
    *("SELECT", "MULTI", "PRAGMA", "CALL", "SET", "TRANSACTION", "EXECUTE"),
    *("CREATE", "ALTER", "DROP", "INSERT", "UPDATE", "DELETE"),
}
# EXPLAIN ANALYZE runs its statement, and PREPARE keeps one for EXECUTE to run.
_WRAPPER = re.compile(
    r"\b(?:explain(?:\s+analy[sz]e|\s*\([^)]*\))?|prepare\s+\w+\s+as)\s", re.IGNORECASE
)


def run_read_only(con: DuckDBPyConnection, sql: str) -> DuckDBPyRelation | None:
    """The rows of the last statement; None if it returns none."""
    _refuse_writers(con, sql)
    # As in any other client, a name that both the user and krafty have means the user's.
    con.execute("set schema = 'main'")
    return con.sql(sql)


def _refuse_writers(con: DuckDBPyConnection, sql: str) -> None:
    for statement in con.extract_statements(sql):
        kind = statement.type.name
        if kind in ("EXPLAIN", "PREPARE") and (wrapper := _WRAPPER.search(statement.query)):
            _refuse_writers(con, statement.query[wrapper.end() :])
        elif kind not in _HARMLESS:
            raise KraftyError(
                f"`krafty sql` is read-only, and runs no {kind.replace('_', ' ')} statement. "
                "To save rows, add --format csv and redirect the output; to write, use DuckDB."
            )
