"""Prints docs/tables.md from the comments of a new warehouse.

python scripts/data_dictionary.py > docs/tables.md
"""

import tempfile
from pathlib import Path

from duckdb import DuckDBPyConnection

from krafty_lib.warehouse.connection import open_for_writing

INTRODUCTION = """\
# The tables

Generated from the warehouse's comments by `python scripts/data_dictionary.py > docs/tables.md`.

Everything here is in schema `main` and keeps its name; `krafty_internal` may change. Rows carry
names beside codes, and no column mixes units within an item. [sql/examples/](../sql/examples) has
worked queries: run one with `krafty sql -f FILE`. From Python, open the file read-only, so that it
never blocks a refresh:

```python
import duckdb

with duckdb.connect("krafty.duckdb", read_only=True) as con:
    moves = con.sql("from compare_years(1058, 2010, 2023) where verdict = 'confirmed'").df()
```

After `attach 'krafty.duckdb' (read_only)`, the macros need `use krafty`.
"""
OURS = "database_name = current_database() and schema_name = 'main' and not internal"


def describe(con: DuckDBPyConnection) -> str:
    relations = con.sql(f"""
        select table_name, comment from duckdb_tables() where {OURS}
        union all select view_name, comment from duckdb_views() where {OURS}
        order by 1
    """).fetchall()
    macros = con.sql(f"""
        select function_name || '(' || array_to_string(parameters, ', ') || ')', comment
        from duckdb_functions() where {OURS} order by 1
    """).fetchall()

    lines = [INTRODUCTION, "| relation | what it holds |", "|---|---|"]
    lines += [f"| [`{name}`](#{name}) | {comment} |" for name, comment in relations]
    lines += [f"| `{call}` | {comment} |" for call, comment in macros]
    for name, _ in relations:
        columns = con.execute(
            f"select column_name, lower(data_type), comment from duckdb_columns() "
            f"where {OURS} and table_name = ? order by column_index",
            [name],
        ).fetchall()
        lines += ["", f"## {name}", "", "| column | type | meaning |", "|---|---|---|"]
        lines += [f"| `{column}` | {kind} | {comment} |" for column, kind, comment in columns]
    return "\n".join(lines)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, open_for_writing(Path(folder, "new")) as con:
        print(describe(con))
