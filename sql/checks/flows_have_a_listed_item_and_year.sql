-- Flows that the public views would lose, because their item or year is not listed.
select item_code, year
from (select distinct item_code, year from krafty_internal.reported_flows)
where item_code not in (select item_code from krafty_internal.catalogue)
    or year not in (select year from krafty_internal.source_years);
