"""Compares a loaded release with the published one, and keeps the old flows of held items.

`reported_flows` always has the loaded release whole. Users see it through `published_flows`, in
which `held_flows` takes the place of a held item's rows. That table also has the last flows of an
item that left the source, unpublished, so that it can be judged if it returns.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from duckdb import DuckDBPyConnection

from krafty_lib.warehouse.database.connection import file_of
from krafty_lib.warehouse.database.rows import fetch, grouped
from krafty_lib.warehouse.database.sql_files import read_sql

# Most of a revision is late reports, so a report that is new counts as half a change.
ADDITION_WEIGHT = 0.5
# A report has changed if it is gone, or is this many times larger or smaller.
FAR_OFF = 2
# Few enough for both releases' flows to be joined in memory.
_ITEMS_AT_ONCE = 32
_UNITS = {"tonnes": "t", "value_usd": "USD", "head_count": "head", "other_quantity": None}
_LEFT = "item_code not in (select distinct item_code from krafty_internal.reported_flows)"


@dataclass(frozen=True)
class YearRevision:
    """One year of an item in one unit. A report is one side's figure for a route, old or new."""

    item_code: int
    year: int
    n_routes_before: int
    n_routes: int
    amount_before: float
    amount: float
    n_reports: int
    n_changed: float
    reported_amount: float
    changed_amount: float
    is_unfinished: bool = False


class EarlierRelease:
    """What a draft had published when this was made, which must be before its next load."""

    def __init__(self, con: DuckDBPyConnection) -> None:
        self._con, self._file = con, str(file_of(con).with_name("earlier_flows.parquet"))
        con.execute(read_sql("releases/set_aside"), {"file": self._file})
        rows = con.sql(
            "select item_code, item, other_unit, is_retired from earlier_items"
        ).fetchall()
        self.items: dict[int, str] = {code: name for code, name, *_ in rows}
        self.retired: set[int] = {code for code, *_, is_retired in rows if is_retired}
        self._other_units: dict[int, str] = {code: unit or "units" for code, _, unit, _ in rows}

    def revisions(self) -> Iterator[tuple[int, str, list[YearRevision]]]:
        """Each item's code, a unit that it was given in, and its years."""
        codes = sorted(self.items)
        fixed = {"file": self._file, "addition_weight": ADDITION_WEIGHT, "far_off": FAR_OFF}
        for first in range(0, len(codes), _ITEMS_AT_ONCE):
            batch = codes[first : first + _ITEMS_AT_ONCE]
            for figure, unit in _UNITS.items():
                chosen = {"first_item": batch[0], "last_item": batch[-1], "figure": figure}
                rows = fetch(self._con, YearRevision, "releases/compare_releases", **fixed | chosen)
                for code, years in grouped(rows, lambda row: row.item_code).items():
                    yield code, unit or self._other_units[code], years

    def keep(self, reasons: Mapping[int, str]) -> None:
        """Hold these items and no others, and keep the flows of any that the source lacks."""
        con, codes = self._con, list(reasons)
        forget_earlier_releases(con)
        con.execute(
            """
            insert into krafty_internal.held_items by name
            select item_code, reason, figure, other_unit
            from (select unnest(?::integer[]) as item_code, unnest(?::varchar[]) as reason)
            join earlier_items using (item_code)
            """,
            [codes, list(reasons.values())],
        )
        kept = f"where item_code in (select item_code from krafty_internal.held_items) or {_LEFT}"
        con.execute(f"insert into krafty_internal.held_suspects from earlier_suspects {kept}")
        con.execute(
            f"insert into krafty_internal.held_flows by name from read_parquet(?) {kept}",
            [self._file],
        )


def held_items(con: DuckDBPyConnection) -> dict[int, str]:
    """Each held item's name and what changed, by its code."""
    query = """
        select item_code, item || ': ' || reason
        from krafty_internal.held_items join krafty_internal.catalogue using (item_code)
        order by item
    """
    return dict(con.execute(query).fetchall())


def lift_holds(con: DuckDBPyConnection) -> None:
    """Publish all of the loaded release."""
    con.execute("delete from krafty_internal.held_items")
    for table in ("held_flows", "held_suspects"):
        con.execute(f"delete from krafty_internal.{table} where not {_LEFT}")


def forget_earlier_releases(con: DuckDBPyConnection) -> None:
    for table in ("held_items", "held_flows", "held_suspects"):
        con.execute(f"delete from krafty_internal.{table}")


def is_undone(con: DuckDBPyConnection, checksum: str) -> bool:
    """Whether this source was rolled back, and hasn't been accepted since."""
    return bool(con.execute(read_sql("releases/is_undone"), [checksum]).fetchall()[0][0])
