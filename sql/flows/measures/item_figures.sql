-- One row per item: how many of its flows each figure covers, or null for a figure that it lacks.
create or replace view krafty_internal.item_figures as
select
    item_code,
    item,
    case when has_tonnes then coalesce(n_by_tonnes, 0) end as n_by_tonnes,
    case when has_value then coalesce(n_by_value, 0) end as n_by_value,
    case when has_head_count then coalesce(n_by_head_count, 0) end as n_by_head_count,
    case when other_unit is not null then coalesce(n_by_other, 0) end as n_by_other,
    other_unit
from krafty_internal.catalogue
left join krafty_internal.figure_coverage using (item_code);
