"""The command that tells one country's trade."""

from pathlib import Path

import click

from krafty_lib.cli import options
from krafty_lib.errors import KraftyError

# With more items than this, `country` gives a line for each instead of a page.
MOST_STORIES = 5


@click.command()
@click.argument("name", nargs=-1, required=True)
@options.together(options.items, options.db)
def country(name: tuple[str, ...], items: tuple[str, ...], db: Path) -> None:
    """Show a country's cluster, peers, partners and moves.

    NAME is a name, an ISO3 code or a FAO code.

    \b
    krafty country Poland --item chicken
    """
    from krafty_lib.cli.printing import print_rows
    from krafty_lib.warehouse.analyses import stored_analyses
    from krafty_lib.warehouse.connection import open_for_reading
    from krafty_lib.warehouse.country_story import tell_story
    from krafty_lib.warehouse.lookup import find_country, named_or_all_analyses
    from krafty_lib.warehouse.sql_files import read_sql

    typed = " ".join(name)
    with open_for_reading(db) as con:
        code = find_country(con, typed)
        if not items and len(stored_analyses(con)) > MOST_STORIES:
            print_rows(con.sql(read_sql("report/country_overview"), params={"country": code}))
            click.echo(
                "The items in which it counts most. Add --item for peers, partners and moves."
            )
            return
        stories = [
            tell_story(con, analysis, code) for analysis in named_or_all_analyses(con, items)
        ]
    if not any(stories):
        raise KraftyError(f"{typed} has no trade in the years that are clustered.")
    click.echo("\n\n".join(filter(None, stories)))
