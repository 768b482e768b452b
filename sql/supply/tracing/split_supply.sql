-- Splits each country's imports by the mark of the supplier that sent them, and its supply by the
-- marks of all the suppliers that it left on its way. The argument is that of `trace`. No tonne is
-- in two rows. Supply is null where production is unknown.
create or replace macro krafty_internal.split_supply(marked_inflows, least_share) as table
select
    item_code, crop_code, country_code, list_distinct([mark]) as marks,
    tonnes as imports, carried, unobserved,
    case when is_production_known then 0 end as supply
from query_table(marked_inflows)
where exporter_code is not null
union all
select item_code, crop_code, country_code, marks, 0, 0, 0, tonnes
from krafty_internal.trace(marked_inflows, least_share)
where is_production_known;
