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

Everything here is in schema `main` and keeps its name; `krafty_internal` may change. Columns that
several tables have are described [once, at the end](#shared-columns), and `describe clusters` gives
a table's types. [sql/examples/](../sql/examples) has worked queries: run one with
`krafty sql -f FILE`. From Python, open the file read-only, so that it never blocks a refresh:

```python
import duckdb

with duckdb.connect("krafty.duckdb", read_only=True) as con:
    moves = con.sql("from compare_years('chicken', 2010, 2023) where verdict = 'confirmed'").df()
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
    macros = con.sql(f"select comment from duckdb_functions() where {OURS} order by 1").fetchall()
    columns = con.sql(f"""
        select
            table_name,
            column_name,
            comment,
            count(*) over (partition by column_name, comment) > 1 as is_shared
        from duckdb_columns() where {OURS}
        order by table_name, column_index
    """).fetchall()

    lines = [INTRODUCTION, "## Macros", ""]
    lines += ["- `{}`: {}".format(*comment.split(": ", 1)) for (comment,) in macros]
    for relation, description in relations:
        own = [row[1:] for row in columns if row[0] == relation]
        shared = ", ".join(f"`{name}`" for name, _, is_shared in own if is_shared)
        lines += [
            "",
            f"## {relation}",
            "",
            f"{description} It has {shared}." if shared else description,
        ]
        if described := [f"- `{name}`: {text}" for name, text, is_shared in own if not is_shared]:
            lines += ["", *described]
    lines += ["", "## Shared columns", ""]
    lines += sorted({f"- `{name}`: {text}" for _, name, text, is_shared in columns if is_shared})
    return "\n".join(lines)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, open_for_writing(Path(folder, "new")) as con:
        print(describe(con))
