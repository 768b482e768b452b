"""The commands that keep a warehouse current, and say whether it is."""

from pathlib import Path
from typing import Any

import click

from krafty_lib.cli import options
from krafty_lib.cli.refreshing import flow_parameters

MONTHLY = "0 6 1 * *"


@click.command(cls=options.ListsCommand)
@options.option(
    "--cron", default=MONTHLY, show_default=True, help="When to look for a release, in UTC."
)
@options.option(
    "--port",
    type=click.IntRange(1, 65535),
    metavar="N",
    help="The port of the local Prefect server.  [default: 4200, or any that is free]",
)
@options.refresh
def serve(cron: str, port: int | None, **given: Any) -> None:
    """Refresh now and on a schedule, until stopped.

    Without PREFECT_API_URL, this runs a Prefect server of its own and prints the address of its UI.

    \b
    krafty serve --fao --item wheat
    """
    from krafty_lib.pipeline.sourcing import named_source, refuse_to_schedule_sample

    parameters = flow_parameters(given)
    named = named_source(parameters["fao"], parameters["sample"], parameters["source"])
    refuse_to_schedule_sample(parameters["db"], named)
    from krafty_lib.flows.commands import run_schedule

    run_schedule(parameters, cron, port)


@click.command()
@options.db
def status(db: Path) -> None:
    """Say what is loaded, and how the last refreshes ended."""
    from krafty_lib.warehouse.status import describe_attempts, describe_contents

    attempts = describe_attempts(db)
    try:
        # A first refresh that failed leaves a record, but no warehouse.
        contents = (
            describe_contents(db) if db.exists() or not attempts else [("Warehouse", "none yet")]
        )
        _echo_facts(contents)
    finally:
        _echo_facts(attempts)


def _echo_facts(facts: list[tuple[str, str]]) -> None:
    for label, fact in facts:
        click.echo(f"{label + ':':<14}{fact}")
