"""Runs the data checks in sql/checks, each of which returns the rows that break its rule."""

from duckdb import DuckDBPyConnection

from krafty_lib.errors import KraftyError
from krafty_lib.warehouse.sql_files import read_sql_folder


def run_checks(con: DuckDBPyConnection) -> None:
    failures = []
    for name, sql in read_sql_folder("checks").items():
        offenders = con.sql(sql)
        if rows := offenders.limit(1).fetchall():
            fields = zip(offenders.columns, rows[0], strict=True)
            failures.append(f"{name} ({', '.join(f'{key}={value}' for key, value in fields)})")
    if failures:
        raise KraftyError(f"Nothing was published, as data checks failed: {'; '.join(failures)}.")
