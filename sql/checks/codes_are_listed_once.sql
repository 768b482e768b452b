-- A code listed twice would double every flow that is joined to it.
select kind, code
from (
    select 'area' as kind, country_code as code from krafty_internal.areas
    union all
    select 'item', item_code from krafty_internal.catalogue
    union all
    select 'year', year from krafty_internal.source_years
)
group by kind, code
having count(*) > 1;
