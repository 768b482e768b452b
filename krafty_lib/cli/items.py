"""The command that lists and searches the items."""

from pathlib import Path

import click

from krafty_lib.cli import options


@click.command()
@click.argument("words", nargs=-1)
@options.db
def items(words: tuple[str, ...], db: Path) -> None:
    """List the items, or search them.

    \b
    krafty items soya beans
    """
    from krafty_lib.cli.printing import print_rows
    from krafty_lib.warehouse.database.sql_files import read_sql
    from krafty_lib.warehouse.naming.lookup import search_items
    from krafty_lib.warehouse.opening import open_for_reading

    with open_for_reading(db) as con:
        codes = search_items(con, " ".join(words))
        print_rows(con.sql(read_sql("codes/item_list"), params=[codes]))
