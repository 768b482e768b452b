"""What a refresh found, in a few lines."""

import shlex
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from duckdb import DuckDBPyConnection

from krafty_lib import defaults
from krafty_lib.pipeline.run import Run
from krafty_lib.report.publish import PublishedReports
from krafty_lib.warehouse.load import LoadSummary
from krafty_lib.warehouse.sql_files import read_sql
from krafty_lib.words import counted

MOST_ITEMS_DESCRIBED = 3


@dataclass(frozen=True)
class RefreshResult:
    """`n_fitted` counts item-years; `index` is the reports' first page, if any were asked for."""

    db: Path
    is_new_source: bool
    n_fitted: int
    index: Path | None
    summary: str


def summarise(
    con: DuckDBPyConnection,
    db: Path,
    run: Run,
    loaded: LoadSummary | None,
    named: Sequence[int],
    drawn: PublishedReports | None,
) -> RefreshResult:
    lines = [loaded.describe()] if loaded else []
    lines += _work_done(con, run)
    query = read_sql("runs/latest_results")
    latest = con.execute(query, [named]).fetchall() if run.n_items else []
    for code, item, year, is_provisional, n_clusters, n_countries in latest[:MOST_ITEMS_DESCRIBED]:
        when = f"{year} (provisional)" if is_provisional else year
        found = f"{counted(n_clusters, 'cluster')} of {n_countries} countries"
        lines.append(f"\n{item}: {found} in {when}.")
        lines += [
            f"  {change.from_year} to {change.to_year}: {change.headline}"
            for change in (drawn.change_reports if drawn else ())
            if change.item_code == code
        ]

    lines.append(f"\nWarehouse: {db}")
    if drawn:
        lines.append(f"Reports:   {drawn.index}")
    if latest:
        lines += _what_to_try(con, db, item_code=latest[0][0], year=latest[0][2])
    index = drawn.index if drawn else None
    return RefreshResult(db, run.is_new_source, run.n_fitted, index, "\n".join(lines))


def _work_done(con: DuckDBPyConnection, run: Run) -> list[str]:
    if not run.has_done_work:
        (source,), *_ = con.execute("select source from krafty_internal.current_source").fetchall()
        return [f"Up to date with {source}: nothing to download, load or fit."]
    if not run.n_fitted:
        return ["No item-year needed fitting."]
    resumed = f", {run.n_resumed:,} of them kept from an interrupted run" if run.n_resumed else ""
    lines = [f"Clustered {counted(run.n_fitted, 'item-year')}{resumed}."]
    query = "select count(*) from assignment_revisions where run_id = ?"
    if n_revised := con.execute(query, [run.id]).fetchall()[0][0]:
        lines.append(f"Revised {counted(n_revised, 'past assignment')}; see assignment_revisions.")
    return lines


def _what_to_try(con: DuckDBPyConnection, db: Path, item_code: int, year: int) -> list[str]:
    where = "" if db == defaults.DB else f" --db {shlex.quote(str(db))}"
    chosen = f"item_code = {item_code} and year = {year}"
    (leader,), *_ = con.sql(f"""
        select short_name from export_view join krafty_internal.areas using (country_code)
        where {chosen} group by short_name order by sum(amount) desc limit 1
    """).fetchall()
    return [
        "\nTry next:",
        f'  krafty sql "select cluster_name, n_countries from clusters where {chosen}"{where}',
        f"  krafty country {shlex.quote(leader)} --item {item_code}{where}",
        f"  krafty items{where}",
    ]
