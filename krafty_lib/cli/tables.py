"""The commands that hand the warehouse's tables to other programs."""

from pathlib import Path
from typing import TextIO

import click

from krafty_lib.cli import options
from krafty_lib.errors import KraftyError


@click.command()
@click.argument("query", required=False)
@click.option(
    "--file",
    "-f",
    type=click.File(encoding="utf-8-sig", errors="replace"),
    help="Read the query from a file, or from standard input with -.",
)
@options.output_format("table", "csv", "json", variable="KRAFTY_SQL_FORMAT")
@options.db
def sql(query: str | None, file: TextIO | None, style: str, db: Path) -> None:
    """Run a read-only query.

    \b
    krafty sql "show tables"
    krafty sql "from clusters where year = 2023"
    krafty sql "from compare_years(1058, 2010, 2023)" --format csv > moves.csv
    """
    from krafty_lib.cli.printing import print_rows
    from krafty_lib.warehouse.opening import open_for_reading
    from krafty_lib.warehouse.queries.read_only import run_read_only

    if file and query is None:
        query = file.read()
    elif file or query is None:
        raise KraftyError("Give a query in quotes, or a file with -f.")
    with open_for_reading(db) as con:
        if (rows := run_read_only(con, query)) is not None:
            print_rows(rows, style)


@click.command()
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
@options.output_format("parquet", "csv", "xlsx", variable="KRAFTY_EXPORT_FORMAT")
@click.option("--table", "tables", multiple=True, help="Only this table. Repeat it for several.")
@click.option("--overwrite", is_flag=True, help="Replace files that no export wrote, too.")
@options.together(options.items, options.db)
def export(
    folder: Path,
    style: str,
    tables: tuple[str, ...],
    overwrite: bool,
    items: tuple[str, ...],
    db: Path,
) -> None:
    """Write the public tables to a folder: a file each, or one workbook.

    \b
    krafty export out --format xlsx --item wheat
    krafty export out --format csv --table cluster_assignments --item wheat
    """
    from krafty_lib.warehouse.opening import open_for_reading
    from krafty_lib.warehouse.queries.export import export_tables

    with open_for_reading(db) as con:
        written = export_tables(con, folder, style, tables=tables, items=items, overwrite=overwrite)
    click.echo("\n".join(map(str, written)))
