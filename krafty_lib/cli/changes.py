"""The commands that say what changed."""

from pathlib import Path

import click

from krafty_lib.cli import options


@click.command()
@click.argument("from_year", type=int)
@click.argument("to_year", type=int)
@options.together(options.db, options.items, options.reports, options.wait)
def compare(
    from_year: int, to_year: int, db: Path, items: tuple[str, ...], reports: Path, wait: float
) -> None:
    """Say what changed between two years, and write its report.

    This also clusters the two years' exports jointly, and their imports, into cross_year_clusters.

    \b
    krafty compare 2010 2023 --item wheat
    """
    from krafty_lib.pipeline.comparison import items_to_compare
    from krafty_lib.warehouse.connection import open_for_reading

    # A mistake shouldn't wait for Prefect to start.
    with open_for_reading(db) as con:
        items_to_compare(con, items, (from_year, to_year))
    from krafty_lib.flows.commands import run_compare

    drawn = run_compare(from_year, to_year, db=db, items=list(items), reports=reports, wait=wait)
    for change in drawn:
        click.echo(f"{change.item}, {change.from_year} to {change.to_year}")
        for finding in change.findings:
            click.echo(f"  {finding}")
        click.echo(f"Report: {change.html}\n")
