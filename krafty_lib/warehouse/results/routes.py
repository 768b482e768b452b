"""From what each side reported to routes that can be believed. The rules are in sql/flows/.

`judge_reports` looks at the whole source once. `settle_item` applies what it found to one item,
and `store_routes` keeps the result beside the item's fits.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import product
from typing import Any

from duckdb import DuckDBPyConnection

from krafty_lib.errors import KraftyError
from krafty_lib.warehouse.database.sql_files import read_sql
from krafty_lib.warehouse.naming.subjects import Subject, forget, remember
from krafty_lib.warehouse.results.analyses import Measure, ReportedBy

# A NumPy array for each column, masked where it has nulls.
Arrays = dict[str, Any]

_ERROR_RULES = ("find_inflated", "find_misbooked")
_STORED = (
    "settled_items",
    "item_members",
    "merged_countries",
    "settled_routes",
    "trader_sides",
    "settled_years",
    "settled_spans",
)


@dataclass(frozen=True, eq=False)
class SettledItem:
    """The item's rows of settled_routes, trader_sides and settled_years, less its code."""

    subject: Subject
    figure: str
    unit: str
    reported_by: ReportedBy
    routes: Arrays
    sides: Arrays
    totals: Arrays

    @property
    def measure(self) -> Measure:
        return _measure_of(self.figure)

    @property
    def years(self) -> tuple[int, ...]:
        return tuple(self.totals["year"].tolist())


def judge_reports(con: DuckDBPyConnection) -> None:
    """Find the source's silences and errors, and how reliable each reporter has proved."""
    con.execute(read_sql("flows/measures/count_figure_coverage"))
    for step in ("start", "find_silent", "find_unnamed", "compare_reporters"):
        con.execute(read_sql(f"flows/reconcile/{step}"))
    sides = con.execute(read_sql("flows/reconcile/sides_to_judge")).fetchall()
    for side, measures, lists_reports in sides:
        # A table that lists trade, and not who reported it, is taken at its word.
        rules = [*_ERROR_RULES, "find_withheld"] if lists_reports else ["find_withheld"]
        con.execute(read_sql("flows/reconcile/total_sides"), {"side": side})
        for measure, rule in product(measures, rules):
            con.execute(read_sql(f"flows/reconcile/{rule}"), {"measure": measure, "side": side})
    con.execute(read_sql("flows/reconcile/finish"))


def settle_item(
    con: DuckDBPyConnection,
    subject: Subject,
    measure: Measure | None = None,
    reported_by: ReportedBy = "both",
) -> SettledItem:
    """The item's routes in every year of the source. Only a new group's names are stored."""
    remember(con, subject)
    figure, unit = _figure_and_unit(con, subject, measure)
    measured = {"members": subject.members, "figure": figure}
    traders = _trader_codes(subject)
    settings = measured | {
        "measure": _measure_of(figure),
        "reported_by": reported_by,
        "merged_members": list(traders),
        "merged_codes": list(traders.values()),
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
    _delete_routes(con, subject.code)
    con.execute(
        "insert into krafty_internal.settled_items values (?, ?, ?, ?)",
        [subject.code, settled.figure, settled.unit, settled.reported_by],
    )
    con.execute(
        "insert into krafty_internal.item_members select ?, unnest(?)",
        [subject.code, subject.members],
    )
    con.execute(
        "insert into krafty_internal.settled_spans select ?, * from krafty_internal.partner_spans",
        [subject.code],
    )
    if traders := _trader_codes(subject):
        con.execute(
            "insert into krafty_internal.merged_countries select ?, unnest(?), unnest(?)",
            [subject.code, list(traders.values()), list(traders)],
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
    _delete_routes(con, item_code)
    forget(con, item_code)


def _delete_routes(con: DuckDBPyConnection, item_code: int) -> None:
    for table in _STORED:
        con.execute(f"delete from krafty_internal.{table} where item_code = ?", [item_code])


def _trader_codes(subject: Subject) -> dict[int, int]:
    return {member: trader.code for trader in subject.merged for member in trader.members}


def _measure_of(figure: str) -> Measure:
    return "value" if figure == "value_usd" else "quantity"


def _figure_and_unit(
    con: DuckDBPyConnection, subject: Subject, measure: Measure | None
) -> tuple[str, str]:
    """A figure that every member has. Unlike goods are added by weight only on request."""
    adds_weights = subject.base is None or subject.base.adds_weights
    ((figure, unit, is_shared),) = con.execute(
        read_sql("flows/settle/figure"),
        {"members": subject.members, "measure": measure or (None if adds_weights else "value")},
    ).fetchall()
    if subject.is_group and subject.members and not is_shared:
        advice = (
            "A tonne of one isn't a tonne of another, but --measure quantity adds them anyway."
            if not (measure or adds_weights)
            else "Choose another --measure, or a group of items that have one in common."
        )
        raise KraftyError(
            f"The items of {subject.name} aren't all given in {unit} by the source. {advice}"
        )
    return figure, unit


@contextmanager
def _named(con: DuckDBPyConnection, name: str, rows: Arrays) -> Iterator[None]:
    con.register(name, rows)
    try:
        yield
    finally:
        con.unregister(name)
