-- The figure that measures the items in $members, its unit, and whether they can be added in it.
-- An item without a value is rare and small, and doesn't stop the others from being added.
with shared as (
    select
        bool_and(has_tonnes) as has_tonnes,
        bool_or(has_value) as has_value,
        bool_and(has_head_count) as has_head_count,
        case when count(other_unit) = count(*) and min(other_unit) = max(other_unit)
            then min(other_unit) end as other_unit
    from krafty_internal.catalogue
    where item_code in $members::integer[]
)

select
    krafty_internal.figure_for($measure::varchar, has_tonnes, has_value, has_head_count, other_unit)
        as figure,
    krafty_internal.in_figure(figure, 't', 'USD', 'head', other_unit) as unit,
    krafty_internal.in_figure(figure, has_tonnes, has_value, true, true) is not false as is_shared
from shared;
