"""How many flows each rule doubts, what later years say of them, and what the stage costs.

    python -m benchmarks.flows.suspects WAREHOUSE.duckdb

The rules see no later year. An error should mostly be gone soon: the country's total goes back by
a factor of five or more within five years. A new way of coding real trade would stay.
"""

import argparse
import resource
import shutil
import tempfile
import time
from pathlib import Path

from krafty_lib.warehouse.naming.subjects import known_subjects
from krafty_lib.warehouse.opening import open_for_writing
from krafty_lib.warehouse.results.routes import judge_reports, settle_item

HINDSIGHT = """
    with totals as (
        select item_code, exporter_code, year, sum(exporter_tonnes) as tonnes
        from krafty_internal.reported_flows
        group by all
    ),

    cases as (
        select
            case
                when reason like '%booked%' then 'misbooked'
                when reason like '%too small%' then 'withheld'
                else 'inflated'
            end as rule,
            item_code, exporter_code, min(year) as year, count(*) as n_flows
        from krafty_internal.suspects
        group by all
    ),

    judged as (
        select
            rule, n_flows,
            case rule
                when 'inflated' then count(later.year) filter (5 * later.tonnes > now.tonnes) < 4
                when 'withheld' then count(later.year) filter (later.tonnes > 5 * now.tonnes) > 0
            end as is_undone,
            cases.year <= (select max(year) - 5 from totals) as has_future
        from cases
        left join totals as now using (item_code, exporter_code, year)
        left join totals as later
            on later.item_code = cases.item_code and later.exporter_code = cases.exporter_code
            and later.year - cases.year between 1 and 5
        group by rule, cases.item_code, cases.exporter_code, cases.year, n_flows
    )

    select
        rule,
        sum(n_flows) as flows,
        round(100 * flows / (select count(*) from krafty_internal.reported_flows), 4) as percent,
        count(is_undone) filter (has_future) as cases_with_five_later_years,
        count(*) filter (has_future and is_undone) as undone
    from judged
    group by rule
    order by rule
"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("warehouse", type=Path)
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(shutil.copy(parser.parse_args().warehouse, folder))
        with open_for_writing(copy) as con:
            start = time.process_time()
            judge_reports(con)
            megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024
            print(f"reconcile: {time.process_time() - start:.1f} CPU s, {megabytes} MB")

            subjects, start = list(known_subjects(con).values())[::10], time.process_time()
            for subject in subjects:
                settle_item(con, subject)
            print(f"settle: {(time.process_time() - start) / len(subjects):.2f} CPU s an item")
            con.sql(HINDSIGHT).show()


if __name__ == "__main__":
    main()
