"""The options for refreshes that nobody watches.

They go to the environment, where a run finds them whether a command, `serve` or a worker starts it.
"""

import os

import click

from krafty_lib.cli import options


def _export(_context: click.Context, option: click.Parameter, value: object) -> None:
    if value not in (None, ()):
        values = value if isinstance(value, tuple) else [value]
        os.environ[str(option.envvar)] = ";".join(map(str, values))


unattended = options.together(
    options.option(
        "--notify",
        multiple=True,
        metavar="ADDRESS",
        callback=_export,
        expose_value=False,
        help="A webhook, Apprise URL or Prefect block to tell of a failure or a new release.",
    ),
    options.option(
        "--retry-hours",
        type=click.FloatRange(0, 36),
        metavar="HOURS",
        callback=_export,
        expose_value=False,
        help="How long to retry a download.  [default: 8 for serve, else half a minute]",
    ),
)
