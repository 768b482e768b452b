"""The command that gives a brief on one country."""

from pathlib import Path

import click

from krafty_lib.cli import options
from krafty_lib.errors import KraftyError


@click.command()
@click.argument("name", nargs=-1, required=True)
@click.option("--year", type=int, help="[default: the last complete year]")
@options.output_format("text", "csv", "json", "html", variable="KRAFTY_COUNTRY_FORMAT")
@options.together(options.items, options.db)
def country(
    name: tuple[str, ...], year: int | None, style: str, items: tuple[str, ...], db: Path
) -> None:
    """Give a brief on a country: its main trade, clusters, shocks and moves.

    NAME is a name, an ISO3 code or a FAO code.

    \b
    krafty country Egypt
    krafty country Poland --item chicken --year 2015
    krafty country Egypt --format html > egypt.html
    """
    from krafty_lib.cli import brief_text
    from krafty_lib.cli.printing import print_rows
    from krafty_lib.report.queries.country import brief_year, read_briefs
    from krafty_lib.warehouse.connection import open_for_reading
    from krafty_lib.warehouse.lookup import find_analysed_item, find_country
    from krafty_lib.warehouse.sql_files import read_sql

    typed = " ".join(name)
    with open_for_reading(db) as con:
        code, year = find_country(con, typed), brief_year(con, year)
        item_codes = [find_analysed_item(con, text) for text in items]
        briefs = read_briefs(con, code, year, item_codes)
        if not briefs:
            raise KraftyError(
                f"{typed} has no trade in {year} in the items that are clustered. "
                "--year chooses another year."
            )
        if style == "csv":
            chosen = {"country": code, "year": year, "items": item_codes or None}
            print_rows(con.sql(read_sql("countries/trade"), params=chosen), style)
        elif style == "json":
            click.echo(brief_text.as_json(briefs[0]))
        elif style == "html":
            from krafty_lib.report.pages.brief_page import briefs_page
            from krafty_lib.report.pages.drawings import Links

            click.echo(briefs_page(con, briefs, Links(icon="", briefs=None), pages={}))
        else:
            click.echo(brief_text.as_text(con, briefs[0]))
