-- One row: the item's unit, whether its source covers the world, and the limits that findings use.
select
    unit,
    is_release or kind = 'sample' as is_whole_world,
    lists_reports,
    (
        select coalesce(list(year order by year), []) from krafty_internal.settled_years
        where item_code = $item and is_provisional
    ) as provisional_years,
    limits.*
from krafty_internal.item_measures, krafty_internal.current_source, krafty_internal.limits
where item_code = $item;
