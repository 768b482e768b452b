"""Measures the moves and shocks of a warehouse of FAO's data, and leaves it as it was.

    python -m benchmarks.changes.news krafty.duckdb [--draw 30]

It needs the items of events.csv and HELD_OUT: `--all-items` will do.
"""

import argparse
from pathlib import Path

from duckdb import DuckDBPyConnection

from krafty_lib.warehouse.opening import open_for_writing
from krafty_lib.warehouse.results.changes import rebuild_changes

# Drawn at random from items with twenty years of trade, and not read until the rules were fixed.
HELD_OUT = [47, 50, 59, 80, 110, 112, 197, 221, 229, 233, 235, 240, 333, 336, 461, 492, 498, 512]
HELD_OUT += [531, 552, 563, 571, 592, 604, 624, 660, 854, 1080, 1216, 1293]
EVENTS = Path(__file__).with_name("events.csv")
# The warehouse is cut off at each of these, to see what was pending then.
PAST_YEARS = range(2019, 2003, -3)

_MOVES = f"""
    select *, list_contains({HELD_OUT}, item_code) as is_held_out
    from country_changes
    where change = 'moved' and to_year >= 2000
"""
# The verdict has seen the second year after a move, but not the third.
_LASTING = f"""
    with routes as (
        select
            is_held_out, item_code, to_year, country_code,
            sum(routes.amount + held_amount) filter (year = from_year) as old,
            sum(routes.amount + held_amount) filter (year = to_year) as new,
            sum(routes.amount + held_amount) filter (year = to_year + years_on) as later,
            years_on
        from ({_MOVES})
        join krafty_internal.sided_routes as routes using (item_code, country_code)
        cross join (values (2), (3)) as steps (years_on)
        where verdict = 'confirmed'
            and to_year + years_on <= (select max(year) from krafty_internal.settled_years)
        group by is_held_out, item_code, to_year, country_code, years_on,
            routes.side, routes.partner_code
    ),
    moves as (
        select
            is_held_out, years_on,
            sum(abs(coalesce(later, 0) - coalesce(new, 0)))
                < sum(abs(coalesce(later, 0) - coalesce(old, 0))) as is_nearer
        from routes
        group by is_held_out, years_on, item_code, to_year, country_code
    )
    select is_held_out, years_on, count(*) as confirmed, round(avg(is_nearer::int), 3) as nearer
    from moves
    group by all
    order by all
"""
_RANKS = """
    select "set", event, events.iso3, events.side, min(rank) as rank
    from read_csv($events, types = {'years': 'varchar'}) as events
    left join trade_shocks as shocks
        on shocks.item_code = events.item_code
        and shocks.iso3 = events.iso3
        and shocks.side = events.side
        and contains(years, year::varchar)
    group by all
    order by events.set desc, event, events.iso3
"""
_DRAW = f"""
    select item_code, item, to_year, iso3, reason
    from ({_MOVES})
    where is_held_out and verdict = 'confirmed'
    order by md5(concat_ws(' ', item_code, to_year, country_code))
    limit $n
"""


def pending_outcomes(con: DuckDBPyConnection) -> tuple[int, int]:
    """How many held-out moves were pending in their own year, and how many are now confirmed."""
    query = f"select item_code, to_year, country_code from ({_MOVES}) where is_held_out and "
    confirmed = set(con.execute(f"{query} verdict = 'confirmed'").fetchall())
    pending = set()
    con.begin()
    for year in PAST_YEARS:
        for table in "settled_years", "fit_years":
            con.execute(f"delete from krafty_internal.{table} where year > ?", [year])
        rebuild_changes(con, *HELD_OUT)
        pending |= set(con.execute(f"{query} verdict = 'pending' and to_year = {year}").fetchall())
    con.rollback()
    return len(pending), len(pending & confirmed)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("db", type=Path)
    parser.add_argument("--draw", type=int, default=0, help="list so many random confirmed moves")
    options = parser.parse_args()
    with open_for_writing(options.db) as con:
        con.sql(f"pivot ({_MOVES}) on verdict using count(*) group by is_held_out").show()
        con.sql(_LASTING).show()
        print("Of {} pending moves, {} were confirmed.".format(*pending_outcomes(con)))
        con.sql(_RANKS, params={"events": str(EVENTS)}).show(max_width=200)
        for move in con.execute(_DRAW, {"n": options.draw}).fetchall():
            print(*move, sep=" | ")


if __name__ == "__main__":
    main()
