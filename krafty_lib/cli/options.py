"""The options that commands share."""

from collections.abc import Callable
from functools import reduce
from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource
from click.types import StringParamType

from krafty_lib import defaults

Decorator = Callable[[Callable[..., None]], Callable[..., None]]

_RIVALS = (("fao", "sample", "source"), ("items", "all_items"), ("reports", "no_reports"))
_STRONGEST_FIRST = (ParameterSource.COMMANDLINE, ParameterSource.ENVIRONMENT)


class _Text(StringParamType):
    # Names hold spaces and commas, and URLs colons.
    envvar_list_splitter = ";"


class ListsCommand(click.Command):
    """Reads `--source a b` as `--source a --source b`, so that a shell's `*.zip` works."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        list_flags = {param.opts[0] for param in self.params if param.multiple}
        spelt_out: list[str] = []
        for word in args:
            if len(spelt_out) > 1 and spelt_out[-2] in list_flags and not word.startswith("-"):
                spelt_out.append(spelt_out[-2])
            spelt_out.append(word)
        return super().parse_args(ctx, spelt_out)


def option(flag: str, *names: str, **attributes: Any) -> Decorator:
    """An option that a KRAFTY_* variable can set too."""
    variable = "KRAFTY_" + flag.lstrip("-").replace("-", "_").upper()
    return click.option(flag, *names, envvar=variable, **attributes)


def choice(*values: str) -> click.Choice[str]:
    return click.Choice(values, case_sensitive=False)


def output_format(*styles: str, variable: str | None = None) -> Decorator:
    """`--format`, as the argument `style`; the first is the default."""
    return click.option(
        "--format",
        "style",
        type=choice(*styles),
        default=styles[0],
        envvar=variable,
        show_default=True,
    )


def together(*decorators: Decorator) -> Decorator:
    return lambda command: reduce(lambda f, decorate: decorate(f), reversed(decorators), command)


def settle_rivals(options: dict[str, Any]) -> dict[str, Any]:
    """Let `--sample` on the command line overrule `fao = true` in krafty.toml, and the like."""
    origin = click.get_current_context().get_parameter_source
    settled = dict(options)
    for rivals in _RIVALS:
        given = [name for name in rivals if options.get(name)]
        for level in _STRONGEST_FIRST:
            if winners := [name for name in given if origin(name) is level]:
                for loser in set(given) - set(winners):
                    settled[loser] = () if isinstance(options[loser], tuple) else False
                break
    return settled


def _expand_home(_context: click.Context, _option: click.Parameter, path: Path) -> Path:
    return path.expanduser()


def _parse_k(_context: click.Context, _option: click.Parameter, k: str | None) -> int | str | None:
    if k is None or k.lower() == "auto":
        return k and "auto"
    if not k.isdecimal():
        raise click.BadParameter(f"{k!r} is neither a number of clusters nor auto.")
    return int(k)


db = option(
    "--db",
    type=click.Path(dir_okay=False, path_type=Path),
    default=defaults.DB,
    show_default=True,
    callback=_expand_home,
    help="The warehouse.",
)
items = option(
    "--item",
    "items",
    type=_Text(),
    multiple=True,
    metavar="ITEM",
    help="An item by name, FAO code or CPC code, or a group such as cereals. Repeatable.",
)
reports = option(
    "--reports",
    type=click.Path(file_okay=False, path_type=Path),
    default=defaults.REPORTS,
    show_default=True,
    callback=_expand_home,
    help="The folder for reports.",
)
last_reports = option(
    "--reports",
    type=click.Path(file_okay=False, path_type=Path),
    help="The folder for reports.  [default: where the last refresh drew them]",
)
wait = option(
    "--wait",
    type=click.FloatRange(min=0),
    default=defaults.WAIT_SECONDS,
    show_default=True,
    metavar="SECONDS",
    help="How long to wait for another program that is writing to the warehouse.",
)
source = together(
    option("--fao", is_flag=True, help="Fetch FAO's latest release, about 420 MB."),
    option("--sample", is_flag=True, help="Use the bundled sample: chicken meat and wheat."),
    option(
        "--source",
        type=_Text(),
        multiple=True,
        metavar="FILE_OR_URL",
        help="FAO downloads or tables of your own, read as one source.",
    ),
    option(
        "--production",
        metavar="FILE_OR_URL",
        help="FAO's production or a table of your own; or fao, or none.  [default: as before]",
    ),
    option("--replace", is_flag=True, help="Replace another source, or a newer release."),
)
refresh = together(
    db,
    source,
    items,
    option("--all-items", is_flag=True, help="Cluster every item of the source."),
    option(
        "--merge",
        type=_Text(),
        multiple=True,
        metavar="GROUP",
        help="Treat a group of countries, such as EU, as one trader.",
    ),
    # Tables of krafty.toml, which no command line could spell.
    click.option("--item-groups", type=click.UNPROCESSED, hidden=True),
    click.option("--country-groups", type=click.UNPROCESSED, hidden=True),
    option(
        "--years",
        metavar="YEARS",
        help="Add 2023, 2010,2023 or 2010-2023, or take all.  [default: all, for a new item]",
    ),
    option(
        "--measure",
        type=choice("quantity", "value", "tonnes", "heads"),
        help="What to cluster on.  [default: tonnes if they cover the trade, else value]",
    ),
    option(
        "--reported-by",
        type=choice("both", "exporter", "importer"),
        help="Whose reports to use.  [default: both]",
    ),
    option("--recipe", type=choice("default", "paper"), help="Ours, or the paper's own."),
    option("--k", metavar="N|auto", callback=_parse_k, help="Clusters a year.  [default: auto]"),
    option("--seed", type=int, metavar="N", help="Seeds the random steps.  [default: 0]"),
    option(
        "--workers",
        type=click.IntRange(1, 1024),
        metavar="N",
        help="Processes to fit in.  [default: one a core, up to 8]",
    ),
    option("--dask", metavar="ADDRESS", help="Fit on the Dask cluster of this scheduler."),
    reports,
    option("--no-reports", is_flag=True, help="Draw no reports."),
    wait,
)
