"""The commands that say what changed."""

from pathlib import Path

import click

from krafty_lib.cli import options


@click.command()
@click.argument("from_year")
@click.argument("to_year")
@options.together(options.db, options.items, options.reports, options.wait)
def compare(
    from_year: str, to_year: str, db: Path, items: tuple[str, ...], reports: Path, wait: float
) -> None:
    """Say what changed between two years or periods, and write its report.

    A period's amounts are yearly means, and its clusters those of its last year. This also clusters
    the two years' exports jointly, and their imports, into cross_year_clusters.

    \b
    krafty compare 2010 2023 --item wheat
    krafty compare 2008-2010 2021-2023
    """
    from krafty_lib.pipeline.comparison import cluster_jointly, in_order, items_to_compare
    from krafty_lib.report.publish import publish_comparison
    from krafty_lib.warehouse.opening import open_for_reading
    from krafty_lib.warehouse.state.folder import StateFolder

    # Starting Prefect would take longer than the work, so the stages are called as they are.
    state, periods = StateFolder(db), in_order(from_year, to_year)
    with open_for_reading(db) as con:
        items_to_compare(con, items, periods)
    with state.write_lock():
        for analysis in cluster_jointly(state, items, periods, wait):
            change = publish_comparison(state.db, reports, analysis.item_code, *periods)
            click.echo(change.title)
            for line in (*change.findings, *change.warnings):
                click.echo(click.wrap_text(line, initial_indent="  - ", subsequent_indent="    "))
            click.echo(f"Report: {change.html}\n")


@click.command()
@options.items
@click.option("--year", metavar="YEAR", help="2023, or a period: 2018-2023.  [default: all]")
@click.option("--country", metavar="NAME", help="Only this country's.")
@click.option("--limit", type=click.IntRange(1, 10**9), metavar="N", default=20, show_default=True)
@options.output_format("text", "csv", "json")
@options.db
def shocks(
    items: tuple[str, ...], year: str | None, country: str | None, limit: int, style: str, db: Path
) -> None:
    """List the largest rises, falls and switches of partner in countries' trade.

    \b
    krafty shocks --year 2023
    krafty shocks --item wheat --country Egypt --format csv
    """
    from krafty_lib.cli.printing import print_rows
    from krafty_lib.text.periods import Period
    from krafty_lib.warehouse.opening import open_for_reading
    from krafty_lib.warehouse.queries.shocks import largest_shocks

    period = None if year is None else Period.parse(year)
    with open_for_reading(db) as con:
        found = largest_shocks(con, items, country, period, limit)
        if style != "text":
            print_rows(found, style)
            return
        label = "krafty_internal.shock_label(kind, side)"
        listed = found.select(f"item, year, is_provisional, {label}, description").fetchall()
    for place, (item, when, is_provisional, kind, description) in enumerate(listed, start=1):
        click.echo(f"{place:>2}. {item}, {when}{' (provisional)' * is_provisional}: {kind.lower()}")
        click.echo(click.wrap_text(description, initial_indent="    ", subsequent_indent="    "))
    if not listed:
        click.echo("No shocks: no change was large enough.")
