"""The commands that fill a warehouse and keep it current."""

from pathlib import Path
from typing import Any

import click

from krafty_lib.cli import options


@click.command(cls=options.ListsCommand)
@options.refresh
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
@options.together(options.db, options.source, options.wait)
def load(**given: Any) -> None:
    """Load a source into the warehouse, and cluster nothing."""
    from krafty_lib.pipeline.commands import load_source
    from krafty_lib.pipeline.sourcing import named_source

    given = options.settle_rivals(given)
    named = named_source(given.pop("fao"), given.pop("sample"), given.pop("source"))
    click.echo(load_source(named=named, **given))


@click.command()
@click.argument("item", nargs=-1, required=True)
@options.together(options.db, options.wait)
def drop(item: tuple[str, ...], db: Path, wait: float) -> None:
    """Remove an item's analysis; its flows stay."""
    from krafty_lib.pipeline.commands import drop_item

    click.echo(drop_item(db, " ".join(item), wait=wait))


def flow_parameters(given: dict[str, Any]) -> dict[str, Any]:
    """The options as the flow takes them, checked before Prefect is started for nothing."""
    from krafty_lib.pipeline.request import Request
    from krafty_lib.pipeline.sourcing import named_source

    parameters = options.settle_rivals(given)
    if parameters.pop("no_reports"):
        parameters["reports"] = None
    named_source(parameters["fao"], parameters["sample"], parameters["source"])
    Request.from_parameters(parameters)
    return parameters | {"items": list(parameters["items"]), "source": list(parameters["source"])}
