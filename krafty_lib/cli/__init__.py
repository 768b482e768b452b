"""The command line. A command imports what it needs as it runs, so that the rest stay quick."""

import click

from krafty_lib.cli import changes, country, items, operating, refreshing, reporting, tables, whatif
from krafty_lib.cli.group import KraftyGroup


@click.group(cls=KraftyGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="krafty")
def main() -> None:
    """Group countries by how they trade, from FAO's yearly trade matrices.

    Start with `krafty refresh --sample`. Options can also come from KRAFTY_* variables, such as
    KRAFTY_DB, and from a krafty.toml in the current folder.
    """


@click.command()
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"]))
def completion(shell: str) -> None:
    """Print the script that completes krafty's commands in a shell.

    \b
    In ~/.bashrc:  eval "$(krafty completion bash)"
    """
    from click.shell_completion import shell_complete

    shell_complete(main, {}, "krafty", "_KRAFTY_COMPLETE", f"{shell}_source")


for command in (
    refreshing.refresh,
    changes.compare,
    changes.shocks,
    whatif.whatif,
    tables.sql,
    country.country,
    items.items,
    operating.status,
    reporting.report,
    tables.export,
    refreshing.load,
    refreshing.drop,
    refreshing.accept,
    refreshing.rollback,
    operating.serve,
    completion,
):
    main.add_command(command)
