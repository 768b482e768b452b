-- One row: the item's unit, whether its source covers the world, and the limits that findings use.
select
    unit,
    is_release or kind = 'sample' as is_whole_world,
    lists_reports,
    lists_reports and (
        select count(distinct side) = 2 from krafty_internal.trader_sides
        where item_code = $item and is_reporting
    ) as is_two_sided,
    (
        select coalesce(list(year order by year), []) from krafty_internal.settled_years
        where item_code = $item and is_provisional
    ) as provisional_years,
    limits.*
from krafty_internal.item_measures, krafty_internal.current_source, krafty_internal.limits
where item_code = $item;
