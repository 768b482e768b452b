"""Notices when a release holds less of an item than the one that its results were made from."""

from dataclasses import dataclass

from duckdb import DuckDBPyConnection

from krafty_lib.warehouse.routes import SettledItem
from krafty_lib.warehouse.sql_files import read_sql
from krafty_lib.words import counted, listed

# A revision mends and adds figures. One that takes away half of the routes is a broken file.
BROKEN_BELOW = 0.5
# A year with fewer routes than this can lose half of them to an honest revision.
FEWEST_ROUTES_JUDGED = 10
# A year that keeps less than this of its routes or of its trade is named in the summary.
NOTABLE_BELOW = 0.9
_MOST_YEARS_LISTED = 5


@dataclass(frozen=True)
class YearSize:
    year: int
    n_routes_before: int
    n_routes: int
    amount_before: float
    amount: float


@dataclass(frozen=True)
class Shrinkage:
    """`description` goes on from the item's name."""

    description: str
    looks_broken: bool


def find_shrinkage(con: DuckDBPyConnection, settled: SettledItem) -> Shrinkage | None:
    """Compare with the item's stored routes, which must be of the same measure and reporters."""
    con.register("new_routes", settled.routes)
    rows = con.execute(read_sql("runs/item_sizes"), [settled.subject.code]).fetchall()
    con.unregister("new_routes")
    years = [YearSize(*row) for row in rows]
    fallen = [
        year
        for year in years
        if year.n_routes < NOTABLE_BELOW * year.n_routes_before
        or year.amount < NOTABLE_BELOW * year.amount_before
    ]
    if not fallen:
        return None
    judged = [[year] for year in fallen if year.n_routes_before >= FEWEST_ROUTES_JUDGED]
    looks_broken = any(
        sum(year.n_routes for year in part) < BROKEN_BELOW * sum(y.n_routes_before for y in part)
        for part in [years, *judged]
    )
    return Shrinkage(_describe(fallen, settled.unit), looks_broken)


def _describe(fallen: list[YearSize], unit: str) -> str:
    gone = [year for year in fallen if not year.n_routes]
    smaller = [year for year in fallen if year.n_routes]
    parts = [f"lost {_name(gone)}"] if gone else []
    if smaller:
        parts.append(
            f"fell in {_name(smaller)} "
            f"from {counted(sum(year.n_routes_before for year in smaller), 'route')} "
            f"and {sum(year.amount_before for year in smaller):,.0f} {unit} "
            f"to {sum(year.n_routes for year in smaller):,} "
            f"and {sum(year.amount for year in smaller):,.0f} {unit}"
        )
    return ", and ".join(parts)


def _name(years: list[YearSize]) -> str:
    if len(years) <= _MOST_YEARS_LISTED:
        return listed([str(each.year) for each in years])
    return f"{len(years)} years between {years[0].year} and {years[-1].year}"
