"""The report stage: the pages, and what the refresh found in a few lines."""

import shlex
from dataclasses import dataclass
from pathlib import Path

from duckdb import DuckDBPyConnection

from krafty_lib import defaults
from krafty_lib.errors import KraftyError
from krafty_lib.pipeline.gate import describe_holds
from krafty_lib.pipeline.load import Loaded
from krafty_lib.pipeline.plan import Plan
from krafty_lib.pipeline.prepare import Failure
from krafty_lib.pipeline.production import Production
from krafty_lib.pipeline.publish import Run
from krafty_lib.pipeline.store import Updated
from krafty_lib.report.publish import publish_reports
from krafty_lib.report.site import ChangeReport
from krafty_lib.text.words import counted, first_few, listed
from krafty_lib.warehouse.database.sql_files import read_sql
from krafty_lib.warehouse.naming.subjects import describe
from krafty_lib.warehouse.opening import open_for_reading

MOST_ITEMS_DESCRIBED = 3
MOST_ITEMS_LISTED = 10


@dataclass(frozen=True)
class Outcome:
    """What the stages did."""

    loaded: Loaded
    production: Production
    plan: Plan
    updated: tuple[Updated, ...]
    failures: tuple[Failure, ...]

    @property
    def n_fitted(self) -> int:
        return sum(item.n_fitted for item in self.updated)

    def as_run(self, flow_run_id: str | None) -> Run:
        return Run(
            self.loaded.run_id,
            "refresh",
            self.loaded.is_new_source,
            n_items=len(self.updated),
            n_fitted=self.n_fitted,
            n_failed=len(self.failures),
            flow_run_id=flow_run_id,
        )

    @property
    def retirements(self) -> list[str]:
        if not self.plan.retired:
            return []
        names = listed(self.plan.retired, MOST_ITEMS_LISTED)
        return [f"Retired, having left the source: {names}. Results and history stay."]

    @property
    def troubles(self) -> list[str]:
        """What makes the run fail, though the other items were published."""
        troubles = [describe_holds(self.plan.held)] if self.plan.held else []
        if self.failures:
            reasons = [f"{each.item.wanted.item}: {each.reason}" for each in self.failures]
            troubles.append(
                f"{counted(len(reasons), 'item')} failed, and the rest was published. Old results "
                "stay, marked stale in `analyses`.\n  " + "\n  ".join(first_few(reasons))
            )
        return troubles + self.production.troubles

    def raise_for_troubles(self) -> None:
        if self.troubles:
            raise KraftyError("\n".join(self.troubles))


@dataclass(frozen=True)
class RefreshResult:
    """`n_fitted` counts item-years; `index` is the reports' first page, if any were asked for."""

    db: Path
    is_new_source: bool
    n_fitted: int
    index: Path | None
    summary: str
    change_reports: tuple[ChangeReport, ...] = ()


def report(db: Path, folder: Path | None, outcome: Outcome) -> RefreshResult:
    named = [subject.code for subject in outcome.plan.named]
    drawn = publish_reports(db.expanduser(), folder, item_codes=named) if folder else None
    index, changes = (drawn.index, drawn.change_reports) if drawn else (None, ())
    with open_for_reading(db.expanduser()) as con:
        query = read_sql("runs/latest_results")
        latest = con.execute(query, [named]).fetchall() if outcome.updated else []

        lines = [*_work_done(con, outcome), *outcome.retirements]
        for code, item, year, is_provisional, n_clusters, n in latest[:MOST_ITEMS_DESCRIBED]:
            when = f"{year} (provisional)" if is_provisional else year
            lines.append(f"\n{item}: {counted(n_clusters, 'cluster')} of {n} countries in {when}.")
            lines += [
                f"  {change.from_year} to {change.to_year}: {change.headline}"
                for change in changes
                if change.item_code == code
            ]
        lines.append(f"\nWarehouse: {db}")
        if index:
            lines.append(f"Reports:   {index}")
        lines += first_few(drawn.failures if drawn else ())
        if latest:
            lines += _what_to_try(con, db, item_code=latest[0][0], year=latest[0][2])
    summary = "\n".join(lines)
    return RefreshResult(
        db, outcome.loaded.is_new_source, outcome.n_fitted, index, summary, changes
    )


def _work_done(con: DuckDBPyConnection, outcome: Outcome) -> list[str]:
    loaded, updated = outcome.loaded, outcome.updated
    lines = [] if loaded.action == "none" else [loaded.summary]
    lines += outcome.production.news
    if not (loaded.is_new_source or updated or outcome.troubles):
        return lines or [f"Up to date with {loaded.source}: nothing to download, load or fit."]

    lines += first_few([text for each in outcome.plan.named if (text := describe(con, each))])
    sparse = con.execute(read_sql("runs/sparse_tonnes"), [[item.item_code for item in updated]])
    lines += first_few(
        [
            f"{item} has tonnes for only {share:.0%} of its flows, and is measured in {unit}."
            for item, share, unit in sparse.fetchall()
        ]
    )
    n_resumed = sum(item.n_fitted for item in updated if item.is_resumed)
    resumed = f", {n_resumed:,} of them kept from an interrupted run" if n_resumed else ""
    if outcome.n_fitted:
        lines.append(f"Clustered {counted(outcome.n_fitted, 'item-year')}{resumed}.")
    elif not outcome.failures:
        lines.append("No item-year needed fitting.")
    if any(item.is_new_method for item in updated):
        lines.append(
            "The clustering method changed in this version, so every year was refitted; "
            "the old assignments are in assignment_history."
        )
    query = "select count(*) from assignment_revisions where run_id = ?"
    if n_revised := con.execute(query, [loaded.run_id]).fetchall()[0][0]:
        lines.append(f"Revised {counted(n_revised, 'past assignment')}; see assignment_revisions.")
    if loaded.is_new_source:
        n_behind, year = con.execute(read_sql("runs/years_left_out")).fetchall()[0]
        if n_behind:
            lines.append(
                f"--years leaves {year} out of {counted(n_behind, 'item')}. "
                f"`krafty refresh --years {year}` adds it, and `--years all` every year."
            )
    return lines


def _what_to_try(con: DuckDBPyConnection, db: Path, item_code: int, year: int) -> list[str]:
    where = "" if db == defaults.DB else f" --db {shlex.quote(str(db))}"
    chosen = f"item_code = {item_code} and year = {year}"
    (leader,), *_ = con.sql(f"""
        select short_name
        from krafty_internal.trader_sides join krafty_internal.areas using (country_code)
        where {chosen} and side = 'export'
        order by amount desc limit 1
    """).fetchall()
    return [
        "\nTry next:",
        f'  krafty sql "select cluster_name, n_countries from clusters where {chosen}"{where}',
        f"  krafty country {shlex.quote(leader)} --item {item_code}{where}",
        f"  krafty items{where}",
    ]
