-- One row per item of the source, year, country, side and measure whose own report is missing:
-- the country reported nothing at all, or withheld this item.
create or replace view krafty_internal.silent_sides as
select item_code, year, country_code, side, measure, false as is_suspect
from krafty_internal.source_sides
cross join krafty_internal.catalogue
cross join (values ('quantity'), ('value')) as measures (measure)
where is_silent
union all
select item_code, year, country_code, side, measure, is_suspect
from krafty_internal.withheld_sides;
