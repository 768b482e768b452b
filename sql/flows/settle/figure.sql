-- The figure that measures the items in $members, its unit, and whether they can be added in it.
-- An item without a value is rare and small, and doesn't stop the others from being added.
with shared as (
    select
        case when count(n_by_tonnes) = count(*) then sum(n_by_tonnes) end as tonnes,
        sum(n_by_value) as usd,
        case when count(n_by_head_count) = count(*) then sum(n_by_head_count) end as heads,
        case when count(other_unit) = count(*) and min(other_unit) = max(other_unit)
            then sum(n_by_other) end as other,
        min(other_unit) as other_unit
    from krafty_internal.item_figures
    where item_code in $members::integer[]
)

select
    krafty_internal.figure_for($measure::varchar, tonnes, usd, heads, other) as figure,
    krafty_internal.in_figure(figure, 't', 'USD', 'head', other_unit) as unit,
    krafty_internal.in_figure(figure, tonnes, usd, heads, other) is not null as is_shared
from shared;
