"""The check stage: each file in sql/checks returns the rows of the draft that break its rule."""

from dataclasses import dataclass

from duckdb import DuckDBPyConnection

from krafty_lib.errors import KraftyError
from krafty_lib.text.progress import progress
from krafty_lib.warehouse.database.sql_files import read_sql_folder


@dataclass(frozen=True)
class Checked:
    """Each rule by name, with a row that breaks it, or None."""

    breaches: dict[str, str | None]

    def raise_for_breaches(self) -> None:
        if broken := [f"{rule} ({row})" for rule, row in self.breaches.items() if row]:
            raise KraftyError(f"Nothing was published, as data checks failed: {'; '.join(broken)}.")


def check(con: DuckDBPyConnection) -> Checked:
    with progress("Checking"):
        rules = read_sql_folder("checks")
        return Checked({rule: _first_row(con, sql) for rule, sql in rules.items()})


def _first_row(con: DuckDBPyConnection, sql: str) -> str | None:
    offenders = con.sql(sql)
    for row in offenders.limit(1).fetchall():
        fields = zip(offenders.columns, row, strict=True)
        return ", ".join(f"{column}={value}" for column, value in fields)
    return None
