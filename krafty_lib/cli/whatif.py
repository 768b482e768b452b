"""The command that says who is hurt if a supplier stops."""

from pathlib import Path
from typing import Any

import click

from krafty_lib.cli import options
from krafty_lib.text.words import counted, listed


@click.command()
@click.option(
    "--lose",
    "suppliers",
    multiple=True,
    required=True,
    metavar="COUNTRY",
    help="A supplier that stops, or a group such as EU. Repeatable.",
)
@options.items
@click.option("--year", type=int, help="[default: the last complete year]")
@click.option(
    "--limit",
    type=click.IntRange(1, 10**9),
    metavar="N",
    default=15,
    show_default=True,
    help="Rows in each table; csv and json have every importer.",
)
@click.option("--item-groups", type=click.UNPROCESSED, hidden=True)
@click.option("--country-groups", type=click.UNPROCESSED, hidden=True)
@options.output_format("table", "csv", "json")
@options.db
def whatif(
    suppliers: tuple[str, ...],
    items: tuple[str, ...],
    year: int | None,
    limit: int,
    style: str,
    db: Path,
    **own_groups: Any,
) -> None:
    """Rank importers by what they would lose if some suppliers stopped.

    This is exposure at that year's trade, before stocks and prices respond.

    \b
    krafty whatif --lose Russia --lose Ukraine --item wheat --year 2021
    krafty whatif --lose EU --item cereals --format csv
    """
    from krafty_lib.cli.printing import print_rows
    from krafty_lib.warehouse.database.sql_files import read_sql
    from krafty_lib.warehouse.naming.groups import OwnGroups
    from krafty_lib.warehouse.opening import open_for_reading
    from krafty_lib.warehouse.queries.whatif import run_scenario

    with open_for_reading(db) as con:
        scenario = run_scenario(con, items, suppliers, year, OwnGroups.parse(**own_groups))
        if style != "table":
            print_rows(scenario.losses, style)
            return
        title = f"{listed(scenario.items)} in {scenario.year}, without {listed(scenario.suppliers)}"
        ((n_importers, cluster_item, findings),) = con.sql(
            read_sql("supply/whatif/summary")
        ).fetchall()
        if not n_importers:
            click.echo(f"{title}: nobody loses, since no such exports were reported.")
            return
        click.echo(click.wrap_text(f"{title}: {findings}", width=100))
        click.echo(f"\n{counted(n_importers, 'importer')}, the most exposed first:")
        print_rows(con.sql(read_sql("supply/whatif/importers")).limit(limit))
        if cluster_item:
            click.echo(f"Who is hit together, by the clusters of {cluster_item}:")
            print_rows(con.sql(read_sql("supply/whatif/by_cluster")).limit(limit))
