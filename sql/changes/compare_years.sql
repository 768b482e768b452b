-- One row per country: country_changes' columns, judged between any two years directly.
create or replace macro compare_years(for_item, year_a, year_b) as table
with compared as materialized (
    from krafty_internal.judge_countries(for_item, krafty_internal.one_pair(year_a, year_b))
)

from krafty_internal.name_country_changes('compared')
union all by name
from krafty_internal.refuse_unanalysed(for_item, year_a, year_b)
order by verdict nulls last, amount_redirected desc, country_code
offset 0;
