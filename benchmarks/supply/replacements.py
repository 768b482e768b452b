"""When a large supplier failed, was the importer's main replacement among those that we name?

    python benchmarks/supply/replacements.py all_items.duckdb

The rule was chosen on the items with even codes; those with odd codes were set aside.
"""

import sys
from pathlib import Path

from krafty_lib.warehouse.opening import open_for_reading

# A supplier with 5% of a trade of a million tonnes halved its exports, without falling silent. An
# importer took a fifth of its imports from it, lost half of that, and made up a tenth elsewhere.
CASES = """
    create temp table cases as
    with failures as (
        select item_code, year, country_code as lost_code
        from krafty_internal.trader_sides as before
        join (select * replace (year - 1 as year) from krafty_internal.trader_sides) as after
            using (item_code, year, country_code, side)
        join krafty_internal.settled_years using (item_code, year)
        where side = 'export' and item_code < 1000000 and year >= 1995 and world_amount >= 1e6
            and before.amount >= 0.05 * world_amount
            and after.amount <= before.amount / 2 and not after.is_silent
    ),
    routes as (
        select
            failures.*, importer_code, exporter_code,
            coalesce(sum(amount + held_amount) filter (seen.year = failures.year), 0) as was,
            coalesce(sum(amount + held_amount) filter (seen.year > failures.year), 0) - was as gain
        from failures
        join krafty_internal.settled_routes as seen
            on seen.item_code = failures.item_code and seen.year - failures.year in (0, 1)
        group by all
    )
    select
        item_code, year, lost_code, importer_code as country_code,
        arg_max(exporter_code, (gain, exporter_code)) as replacement_code,
        -sum(gain) filter (exporter_code = lost_code) as loss
    from routes
    group by item_code, year, lost_code, importer_code
    having loss >= 1000 and max(gain) >= 0.1 * loss
        and sum(was) filter (exporter_code = lost_code) between 0.2 * sum(was) and 2 * loss
"""
SUGGESTIONS = {
    "krafty": "from krafty_internal.past_suppliers($items, $year)",
    "the world's top exporters": """
        select
            item_code, importers.country_code, sellers.country_code as supplier_code,
            -amount as rank
        from krafty_internal.trader_sides as sellers
        join (select distinct item_code, year, country_code from cases) as importers
            using (item_code, year)
        where side = 'export' and year = $year and list_contains($items, item_code)
            and sellers.country_code <> importers.country_code
    """,
}
HITS = """
    select count(*)
    from (
        select any_value(replacement_code) in min_by(supplier_code, (rank, supplier_code), 3) as hit
        from cases
        join ({}) using (item_code, country_code)
        where year = $year and supplier_code <> lost_code
        group by item_code, lost_code, country_code
    )
    where hit
"""


def main(db: Path) -> None:
    with open_for_reading(db) as con:
        con.execute(CASES)
        for title, parity in (("tuned on", 0), ("set aside", 1)):
            years = con.execute(
                "select year, list(distinct item_code), count(*) from cases "
                "where item_code % 2 = ? group by year",
                [parity],
            ).fetchall()
            n_cases = sum(n for *_, n in years)
            for name, query in SUGGESTIONS.items():
                n_hits = sum(
                    con.execute(HITS.format(query), {"items": items, "year": year}).fetchall()[0][0]
                    for year, items, _ in years
                )
                print(f"{title}, {n_cases} cases: {name} {n_hits / n_cases:.1%}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
