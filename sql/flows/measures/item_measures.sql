-- One row per item: which figures measure its trade. Items with no analysis get the defaults.
create or replace view krafty_internal.item_measures as
with chosen as (
    select
        item_code,
        item,
        coalesce(reported_by, 'both') as reported_by,
        coalesce(
            settled_items.figure,
            held_items.figure,
            krafty_internal.figure_for(null, n_by_tonnes, n_by_value, n_by_head_count, n_by_other)
        ) as figure,
        unit as settled_unit,
        coalesce(held_items.other_unit, item_figures.other_unit) as other_unit
    from krafty_internal.item_figures
    left join krafty_internal.settled_items using (item_code)
    left join krafty_internal.held_items using (item_code)
)

select
    item_code,
    item,
    settled_unit is not null as is_settled,
    reported_by,
    figure,
    case figure when 'value_usd' then 'value' else 'quantity' end as measure,
    coalesce(settled_unit, krafty_internal.in_figure(figure, 't', 'USD', 'head', other_unit))
        as unit,
    other_unit
from chosen;
