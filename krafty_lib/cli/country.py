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
    """Give a brief on a country: what it depends on, its main trade, shocks and moves.

    NAME is a name, an ISO3 code or a FAO code.

    \b
    krafty country Egypt
    krafty country Poland --item chicken --year 2015
    krafty country Egypt --format html > egypt.html
    """
    from krafty_lib.cli import brief_text
    from krafty_lib.cli.printing import print_rows
    from krafty_lib.report.findings.wording import Wording
    from krafty_lib.report.queries.country import brief_year, read_brief
    from krafty_lib.warehouse.database.sql_files import read_sql
    from krafty_lib.warehouse.naming.lookup import find_analysed_item, find_country
    from krafty_lib.warehouse.opening import open_for_reading

    typed = " ".join(name)
    with open_for_reading(db) as con:
        code, year = find_country(con, typed), brief_year(con, year)
        item_codes = [find_analysed_item(con, text) for text in items]
        brief = read_brief(con, code, year, item_codes)
        if brief is None:
            raise KraftyError(
                f"{typed} has no trade in {year} in the items that are clustered. "
                "--year chooses another year."
            )
        if style == "csv":
            chosen = {"country": code, "year": year, "items": item_codes or None}
            rows = con.sql(read_sql("report/briefs/trade"), params=chosen)
            print_rows(rows.select("* exclude (is_short, is_trivial)"), style)
        elif style == "json":
            click.echo(brief_text.as_json(Wording(con), brief))
        elif style == "html":
            from krafty_lib.report.pages.brief_page import one_brief_page

            click.echo(one_brief_page(con, brief, item_codes))
        else:
            click.echo(brief_text.as_text(con, brief))
