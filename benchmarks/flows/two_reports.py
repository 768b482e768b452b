"""How well each rule chooses between two reports that disagree.

    python -m benchmarks.flows.two_reports WAREHOUSE.duckdb [--figure F] [--years FIRST LAST]

Nobody knows the true amounts. As a stand-in, a disputed route is compared with its own level in
the two years before and after, when both sides agree on it without copying each other. krafty's
rule judges a route's reporters by their other routes, so it has not seen that level.
"""

import argparse
from pathlib import Path

from krafty_lib.warehouse.opening import open_for_reading

DISPUTES = """
    with flows as (
        select
            item_code, year, exporter_code, importer_code,
            exporter_{figure} as x, importer_{figure} as m, {figure} as chosen,
            exporter_flag, importer_flag,
            greatest(x, m) > 1.25 * least(x, m) as is_disputed
        from trade_flows
        where x > 0 and m > 0
    )

    select now.*, geomean(sqrt(later.x * later.m)) as level
    from flows as now
    join flows as later using (item_code, exporter_code, importer_code)
    where now.is_disputed and now.year between $first and $last
        and abs(later.year - now.year) in (1, 2) and not later.is_disputed and later.x <> later.m
    group by all
"""

RULES = {
    "importer": "m",
    "exporter": "x",
    "larger": "greatest(x, m)",
    "flags, then importer": "if(exporter_flag is null and importer_flag is not null, x, m)",
    "krafty": "chosen",
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("warehouse", type=Path)
    parser.add_argument("--years", type=int, nargs=2, default=[0, 9999])
    parser.add_argument(
        "--figure", choices=["tonnes", "other_quantity", "value_usd"], default="tonnes"
    )
    arguments = parser.parse_args()
    years = dict(zip(["first", "last"], arguments.years, strict=True))

    print("| rule | disputes | nearer figure | mean log error | error by amount |")
    print("|---|---|---|---|---|")
    with open_for_reading(arguments.warehouse) as con:
        for name, choice in RULES.items():
            scores = f"""
                select
                    count(*),
                    avg((abs(ln({choice} / level)) <= abs(ln(x * m / {choice} / level)))::integer),
                    avg(abs(ln({choice} / level))),
                    sum(abs({choice} - level)) / sum(level)
                from ({DISPUTES.format(figure=arguments.figure)})
            """
            ((n, nearer, log_error, error),) = con.execute(scores, years).fetchall()
            print(f"| {name} | {n:,} | {nearer:.0%} | {log_error:.2f} | {error:.0%} |")


if __name__ == "__main__":
    main()
