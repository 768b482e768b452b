"""The commands that fill a warehouse and keep it current."""

from pathlib import Path
from typing import Any

import click

from krafty_lib.cli import options
from krafty_lib.cli.reading import reading_options
from krafty_lib.cli.unattended import unattended


@click.command(cls=options.ListsCommand)
@options.refresh
@reading_options
@unattended
def refresh(**given: Any) -> None:
    """Load what changed, cluster it, and publish tables and reports.

    With no source, a new warehouse is filled from FAO, and an existing one from where it was
    filled before. With no item, a new warehouse clusters chicken meat, and an existing one every
    item that it has, each with its settings.

    \b
    krafty refresh --sample
    krafty refresh --fao --item "soya beans" --item wheat --years 2010-2023
    krafty refresh --source my_trade.csv --db mine.duckdb
    """
    parameters = flow_parameters(given)
    from krafty_lib.flows.commands import run_refresh

    click.echo(run_refresh(parameters).summary)


@click.command(cls=options.ListsCommand)
@options.together(options.db, options.source, reading_options, options.wait)
def load(**given: Any) -> None:
    """Load a source into the warehouse, and cluster nothing."""
    from krafty_lib.pipeline.commands import load_source
    from krafty_lib.pipeline.request import Request, named_source

    given = options.settle_rivals(given)
    named = named_source(given["fao"], given["sample"], given["source"])
    request = Request(**{name: given[name] for name in ("reading", "production", "replace")})
    click.echo(load_source(given["db"], named, request, given["wait"]))


@click.command()
@click.argument("item", nargs=-1, required=True)
@options.together(options.db, options.wait)
def drop(item: tuple[str, ...], db: Path, wait: float) -> None:
    """Remove an item's analysis; its flows stay."""
    from krafty_lib.pipeline.commands import drop_item

    click.echo(drop_item(db, " ".join(item), wait))


@click.command()
@options.together(options.db, options.last_reports, options.wait)
@unattended
def accept(db: Path, reports: Path | None, wait: float) -> None:
    """Let in the release that is being held, or that was rolled back.

    This refreshes at once, even while `krafty serve` runs. Later releases are judged as ever.
    """
    from krafty_lib.pipeline.commands import find_acceptable, has_analyses, load_source
    from krafty_lib.warehouse.state.folder import StateFolder

    source, request = find_acceptable(db)
    if not has_analyses(db):
        click.echo(load_source(db, source, request, wait))
        return
    from krafty_lib.flows.commands import run_refresh

    parameters = {
        "db": db,
        "fao": source.kind == "fao",
        "sample": source.kind == "sample",
        "source": list(source.locations),
        "reading": request.reading,
        "accept": request.accept,
        "reports": reports.expanduser() if reports else StateFolder(db).reports_folder(),
        "wait": wait,
    }
    click.echo(run_refresh(parameters).summary)


@click.command()
@options.together(options.db, options.last_reports, options.wait)
def rollback(db: Path, reports: Path | None, wait: float) -> None:
    """Go back to what was published before the last release.

    Reports go back too, and your own tables stay as they are now. Refreshes keep that release out
    until `krafty accept`.
    """
    from krafty_lib.pipeline.rollback import roll_back

    click.echo(roll_back(db, reports and reports.expanduser(), wait))


def flow_parameters(given: dict[str, Any]) -> dict[str, Any]:
    """The options as the flow takes them, checked before Prefect is started for nothing."""
    from krafty_lib.pipeline.request import Request, named_source, parse_years

    parameters = options.settle_rivals(given)
    if parameters.pop("no_reports"):
        parameters["reports"] = None
    named_source(parameters["fao"], parameters["sample"], parameters["source"])
    Request(
        items=parameters["items"],
        all_items=parameters["all_items"],
        years=parse_years(parameters["years"]),
        k=parameters["k"],
        seed=parameters["seed"],
    )
    return parameters | {name: list(parameters[name]) for name in ("items", "merge", "source")}
