"""The commands that keep a warehouse current, and say whether it is."""

from datetime import timedelta
from pathlib import Path
from typing import Any

import click

from krafty_lib.cli import options
from krafty_lib.cli.reading import reading_options
from krafty_lib.cli.refreshing import flow_parameters
from krafty_lib.cli.unattended import unattended

MONTHLY = "0 6 1 * *"
# A month between checks, and a few days' grace.
MAX_AGE_DAYS = 35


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
@reading_options
@unattended
def serve(cron: str, port: int | None, **given: Any) -> None:
    """Refresh now and on a schedule, until stopped.

    Without PREFECT_API_URL, this runs a Prefect server of its own, and says where its UI and its
    login are.

    \b
    krafty serve --fao --item wheat
    """
    from krafty_lib.pipeline.fetch import refuse_to_schedule_sample
    from krafty_lib.pipeline.request import named_source

    parameters = flow_parameters(given)
    named = named_source(parameters["fao"], parameters["sample"], parameters["source"])
    refuse_to_schedule_sample(parameters["db"], named)
    from krafty_lib.flows.commands import run_schedule

    run_schedule(parameters, cron, port)


@click.command()
@options.db
@click.option("--check", is_flag=True, help="Exit with 1 if anything needs attention.")
@options.option(
    "--max-age",
    type=click.FloatRange(0, 36500),
    default=MAX_AGE_DAYS,
    show_default=True,
    metavar="DAYS",
    help="How long ago the last successful refresh may be.",
)
def status(db: Path, check: bool, max_age: float) -> None:
    """Say what is loaded, how the last refreshes ended, and what needs attention."""
    from krafty_lib.warehouse.queries.health import find_problems
    from krafty_lib.warehouse.queries.status import describe_attempts, describe_contents

    attempts = describe_attempts(db)
    try:
        # A first refresh that failed leaves a record, but no warehouse.
        contents = (
            describe_contents(db) if db.exists() or not attempts else [("Warehouse", "none yet")]
        )
        _echo_facts(contents)
    finally:
        _echo_facts(attempts)
    problems = find_problems(db, timedelta(days=max_age))
    _echo_facts([("Problem", problem) for problem in problems] or [("Health", "good")])
    if check and problems:
        raise click.exceptions.Exit(1)


def _echo_facts(facts: list[tuple[str, str]]) -> None:
    for label, fact in facts:
        click.echo(f"{label + ':':<14}{fact}")
