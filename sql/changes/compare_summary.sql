-- One row: year_changes' columns for any two years.
create or replace macro compare_summary(for_item, year_a, year_b) as table
with compared as materialized (
    from krafty_internal.judge_countries(for_item, krafty_internal.one_pair(year_a, year_b))
)

from krafty_internal.summarise_changes('compared')
union all by name
from krafty_internal.refuse_unanalysed(for_item, year_a, year_b)
offset 0;
