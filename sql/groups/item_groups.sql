-- One row per group of items and member: as analysed, or else as the source would fill it.
create or replace view item_groups as
with members as (
    select item_code as group_code, item as group_name, member_code, true as is_analysed
    from krafty_internal.item_members
    join krafty_internal.subject_definitions using (item_code)
    join krafty_internal.catalogue using (item_code)
    where base_code >= 1000000
    union all
    select group_code, name, unnest(krafty_internal.counted_members(member_codes)), false
    from krafty_internal.bundled_item_groups
    where group_code not in (select item_code from krafty_internal.settled_items)
)

select group_code, group_name, item_code, item, is_analysed
from members
join krafty_internal.catalogue on item_code = member_code;
