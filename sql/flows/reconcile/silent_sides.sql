-- One row per item, year, country and side whose own report is missing, because the country
-- reported nothing at all or withheld the item. A side that did both has two rows.
create or replace macro krafty_internal.silent_sides(item_codes, for_measure) as table
select item_code, year, country_code, side, last_reported_year, false as is_suspect
from krafty_internal.source_sides
cross join unnest(item_codes) as listed (item_code)
where is_silent
union all
select item_code, year, country_code, side, last_reported_year, is_suspect
from krafty_internal.withheld_sides
where list_contains(item_codes, item_code) and measure = for_measure;
