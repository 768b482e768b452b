"""The command that redraws the reports."""

from pathlib import Path

import click

from krafty_lib.cli import options
from krafty_lib.errors import KraftyError
from krafty_lib.text.words import counted


@click.command()
@options.together(options.db, options.items, options.reports)
def report(db: Path, items: tuple[str, ...], reports: Path) -> None:
    """Redraw the reports from the warehouse."""
    from krafty_lib.report.publish import publish_reports
    from krafty_lib.warehouse.naming.lookup import find_analysed_item
    from krafty_lib.warehouse.opening import open_for_reading
    from krafty_lib.warehouse.state.folder import StateFolder

    with open_for_reading(db) as con:
        codes = [find_analysed_item(con, text) for text in items]
    with StateFolder(db).write_lock():
        drawn = publish_reports(db, reports, item_codes=codes, force=True)
    click.echo(f"Drew {drawn.n_drawn} files. Start at {drawn.index}")
    if drawn.failures:
        raise KraftyError(f"{counted(len(drawn.failures), 'report')} failed; the rest was drawn.")
