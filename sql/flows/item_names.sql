-- One row per item and lower-case name or code that it answers to in SQL.
create or replace view krafty_internal.item_names as
select distinct item_code, name
from (
    select item_code, lower(unnest([item, item_code::varchar, cpc_code])) as name
    from krafty_internal.catalogue
)
where name is not null;
