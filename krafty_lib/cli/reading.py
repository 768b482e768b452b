"""The options that say how to read a table."""

from collections.abc import Callable
from dataclasses import fields
from functools import wraps
from typing import Any

import click

from krafty_lib.cli import options
from krafty_lib.ingest.options import CODE_SYSTEMS, ROLES, ReadingOptions

_OPTIONS = options.together(
    click.option(
        "--column",
        "columns",
        multiple=True,
        metavar="ROLE=HEADER",
        help=f"What a column of --source holds. Repeatable. Roles: {', '.join(ROLES)}.",
    ),
    click.option("--unit", help="The unit of amounts whose table names none, such as t or USD."),
    click.option(
        "--codes",
        type=options.choice(*CODE_SYSTEMS),
        help="The system of countries that are bare numbers.",
    ),
    click.option(
        "--map-country",
        "mapped_countries",
        multiple=True,
        metavar="NAME=COUNTRY",
        help="Read a name or code of --source as this country. Repeatable.",
    ),
    click.option(
        "--drop-country",
        "dropped_countries",
        multiple=True,
        metavar="NAME",
        help="Leave out the rows with this name or code. Repeatable.",
    ),
)


def reading_options(command: Callable[..., None]) -> Callable[..., None]:
    """Hands the command one argument, `reading`, which is None if no such option was given."""

    @wraps(command)
    def with_reading(*positional: Any, **named: Any) -> None:
        given = {field.name: named.pop(field.name) for field in fields(ReadingOptions)}
        reading = ReadingOptions(**given) if any(given.values()) else None
        command(*positional, reading=reading, **named)

    return _OPTIONS(with_reading)
