-- One row per item and lower-case name or code that it answers to in SQL.
create or replace view krafty_internal.item_names as
with names as (
    select
        item_code,
        lower(unnest([item, item_code::varchar, cpc_code, regexp_replace(item, '\s+', ' ', 'g')]))
            as name
    from krafty_internal.catalogue
    union
    select item_code, name
    from krafty_internal.item_aliases
    semi join krafty_internal.catalogue using (item_code)
)

select item_code, name
from names
-- FAO's "Rice" is paddy alone, so beside other kinds it doesn't answer to that name.
where name is not null and not (
    (item_code, name) = (27, 'rice')
    and exists (from krafty_internal.catalogue where item_code between 28 and 32)
);
