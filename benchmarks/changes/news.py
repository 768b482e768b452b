"""Measures the moves and shocks of a warehouse of FAO's data.

    python -m benchmarks.changes.news krafty.duckdb [--draw 30]

It needs the items of events.csv, TUNED and HELD_OUT: `--all-items` will do.
"""

import argparse
from pathlib import Path

from krafty_lib.warehouse.connection import open_for_reading

# The items on which the limits of verdicts were chosen.
TUNED = [15, 16, 56, 58, 122, 236, 237, 388, 403, 486]
TUNED += [515, 560, 564, 600, 656, 767, 886, 898, 1035, 1058]
# Drawn at random, so mostly thin: their moves were read while the rules were written.
READ = [45, 79, 90, 108, 115, 163, 173, 187, 195, 211, 220, 239, 244, 246, 281, 282, 291, 293, 331]
READ += [402, 414, 450, 513, 514, 626, 628, 635, 654, 693, 720, 754, 769, 777, 850, 857, 859, 867]
READ += [869, 872, 874, 888, 900, 909, 947, 1009, 1021, 1022, 1038, 1075, 1105, 1146, 1173, 1187]
READ += [1217, 1276, 32, 73, 168, 210, 260, 276, 417, 491, 507, 519, 527, 562, 647, 651, 655, 659]
READ += [664, 877, 889, 903, 948, 978, 1036, 1041, 1062, 1065, 1091, 1097, 1098, 1172]
# Drawn at random too, and not looked at until the rules were fixed.
HELD_OUT = [109, 127, 165, 169, 278, 314, 448, 510, 517, 658, 748, 768, 813, 841, 853, 899, 930]
HELD_OUT += [959, 988, 994, 1064, 1186, 1214, 1222, 1277]
EVENTS = Path(__file__).with_name("events.csv")

_MOVES = f"""
    select
        *,
        case
            when list_contains({TUNED}, item_code) then 'tuned'
            when list_contains({READ}, item_code) then 'read'
            when list_contains({HELD_OUT}, item_code) then 'held out'
            else 'other'
        end as items
    from country_changes
    where change = 'moved' and to_year >= 2000
"""
_RATES = f"""
    select
        items,
        count(distinct item_code) as n_items,
        count(*) as moves,
        count_if(verdict = 'confirmed') as confirmed,
        round(avg((not is_lasting)::int) filter (verdict = 'confirmed'), 3) as confirmed_undone,
        count_if(is_large) as large_moves,
        round(avg((verdict = 'uncertain')::int) filter (is_large), 3) as large_uncertain,
        round(avg((verdict = 'reporting_gap')::int) filter (is_large), 3) as large_gaps
    from ({_MOVES})
    group by items
    order by items desc
"""
_RANKS = """
    select "set", event, events.iso3, events.side, min(rank) as rank, arg_min(year, rank) as year
    from read_csv($events, types = {'years': 'varchar'}) as events
    left join trade_shocks as shocks
        on shocks.item_code = events.item_code
        and shocks.iso3 = events.iso3
        and shocks.side = events.side
        and contains(years, year::varchar)
    group by events.set, event, events.iso3, events.side
    order by events.set desc, event, events.iso3
"""
_DRAW = f"""
    select item_code, item, to_year, iso3, from_cluster_name, to_cluster_name, is_lasting, reason
    from ({_MOVES})
    where items = 'held out' and verdict = 'confirmed'
    order by md5(concat_ws(' ', item_code, to_year, country_code))
    limit $n
"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("db", type=Path)
    parser.add_argument("--draw", type=int, default=0, help="list so many random confirmed moves")
    options = parser.parse_args()
    with open_for_reading(options.db) as con:
        con.sql(_RATES).show(max_width=200)
        con.sql(_RANKS, params={"events": str(EVENTS)}).show(max_width=200)
        for move in con.execute(_DRAW, {"n": options.draw}).fetchall():
            print(*move, sep=" | ")


if __name__ == "__main__":
    main()
