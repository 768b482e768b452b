-- Keeps what was last published of each item, to compare the next release with. The flows are too
-- many for memory.
create or replace temp table earlier_items as
with published as (
    select item_code from krafty_internal.reported_flows
    union
    select item_code from krafty_internal.held_items
)

select item_code, item, figure, other_unit, item_code not in (from published) as is_retired
from krafty_internal.item_measures
where not is_retired or item_code in (select item_code from krafty_internal.held_flows);

create or replace temp table earlier_suspects as
from krafty_internal.published_suspects
union all by name
from krafty_internal.held_suspects anti join krafty_internal.held_items using (item_code);

copy (
    from krafty_internal.published_flows
    union all by name
    from krafty_internal.held_flows anti join krafty_internal.held_items using (item_code)
) to $file (format parquet);
