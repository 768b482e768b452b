"""The reconcile stage: from what each side reported to routes that can be believed.

`reconcile` judges the whole source once. `settle_item` applies its findings to one item, and
`store_routes` keeps the result beside the item's fits. The rules themselves are in sql/flows/.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from duckdb import DuckDBPyConnection

from krafty_lib.warehouse.analyses import Measure, ReportedBy
from krafty_lib.warehouse.sql_files import read_sql
from krafty_lib.warehouse.subjects import Subject

if TYPE_CHECKING:
    from numpy.typing import NDArray

Columns = dict[str, "NDArray[Any]"]

_STORED = (
    "settled_items",
    "item_members",
    "merged_countries",
    "settled_routes",
    "trader_sides",
    "settled_years",
)


@dataclass(frozen=True)
class Reconciled:
    n_suspect_flows: int


@dataclass(frozen=True, eq=False)
class SettledItem:
    """The item's rows of settled_routes, trader_sides and settled_years, less its code."""

    subject: Subject
    figure: str
    unit: str
    reported_by: ReportedBy
    routes: Columns
    sides: Columns
    totals: Columns

    @property
    def measure(self) -> Measure:
        return "value" if self.figure == "value_usd" else "quantity"

    @property
    def years(self) -> tuple[int, ...]:
        return tuple(self.totals["year"].tolist())


def reconcile(con: DuckDBPyConnection) -> Reconciled:
    """Find the source's silences and errors, and how reliable each reporter has proved."""
    for step in ("start", "find_silent", "trust_exporters"):
        con.execute(read_sql(f"flows/reconcile/{step}"))
    # In a table that lists trade and not reports, what is missing wasn't traded.
    sides = con.execute("""
        select distinct measure, side
        from pair_totals, krafty_internal.current_source, unnest(['export', 'import']) as s (side)
        where lists_reports and case side when 'export' then by_exporter else by_importer end > 0
        order by all
    """).fetchall()
    for measure, side in sides:
        for step in ("total_sides", "find_inflated", "find_misbooked", "find_withheld"):
            con.execute(read_sql(f"flows/reconcile/{step}"), {"measure": measure, "side": side})
    con.execute(read_sql("flows/reconcile/finish"))
    (n_suspect,), *_ = con.execute("select count(*) from krafty_internal.suspects").fetchall()
    return Reconciled(n_suspect)


def settle_item(
    con: DuckDBPyConnection,
    subject: Subject,
    measure: Measure | None = None,
    reported_by: ReportedBy = "both",
) -> SettledItem:
    """The item's routes in every year of the source. Nothing is stored."""
    figure, unit = _figure_and_unit(con, subject, measure)
    measured = {"members": subject.members, "figure": figure}
    settings = measured | {
        "measure": "value" if figure == "value_usd" else "quantity",
        "reported_by": reported_by,
        "merged_members": [],
        "merged_codes": [],
    }
    routes = con.execute(read_sql("flows/settle/routes"), settings).fetchnumpy()
    with _named(con, "new_routes", routes):
        sides = con.execute(read_sql("flows/settle/sides"), settings).fetchnumpy()
    with _named(con, "new_sides", sides):
        totals = con.execute(read_sql("flows/settle/years"), measured).fetchnumpy()
    return SettledItem(subject, figure, unit, reported_by, routes, sides, totals)


def store_routes(con: DuckDBPyConnection, settled: SettledItem) -> None:
    """Replace the item's routes. Call it in the transaction that replaces its fits."""
    subject = settled.subject
    drop_routes(con, subject.code)
    con.execute(
        "insert into krafty_internal.settled_items values (?, ?, ?, ?, ?)",
        [subject.code, settled.figure, settled.unit, settled.reported_by, subject.name],
    )
    con.execute(
        "insert into krafty_internal.item_members select ?, unnest(?)",
        [subject.code, subject.members],
    )
    for table, rows in (
        ("settled_routes", settled.routes),
        ("trader_sides", settled.sides),
        ("settled_years", settled.totals),
    ):
        with _named(con, "new_rows", rows):
            insert = f"insert into krafty_internal.{table} select ?, * from new_rows"
            con.execute(insert, [subject.code])


def drop_routes(con: DuckDBPyConnection, item_code: int) -> None:
    for table in _STORED:
        con.execute(f"delete from krafty_internal.{table} where item_code = ?", [item_code])


def _figure_and_unit(
    con: DuckDBPyConnection, subject: Subject, measure: Measure | None
) -> tuple[str, str]:
    (figure, unit), *_ = con.execute(
        """
        select
            case
                when $measure = 'value' then 'value_usd'
                when has_tonnes then 'tonnes'
                when has_value and $measure is null then 'value_usd'
                when has_head_count then 'head_count'
                when other_unit is not null then 'other_quantity'
                else 'tonnes'
            end as figure,
            krafty_internal.in_figure(figure, 't', 'USD', 'head', other_unit)
        from krafty_internal.catalogue where item_code = $item
        """,
        {"item": subject.code, "measure": measure},
    ).fetchall()
    return figure, unit


@contextmanager
def _named(con: DuckDBPyConnection, name: str, rows: Columns) -> Iterator[None]:
    con.register(name, rows)
    try:
        yield
    finally:
        con.unregister(name)
