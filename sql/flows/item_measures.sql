-- One row per item: which figures measure its trade. Items with no analysis get the defaults.
create or replace view krafty_internal.item_measures as
with chosen as (
    select
        item_code,
        item,
        coalesce(reported_by, 'both') as reported_by,
        coalesce(
            figure,
            krafty_internal.figure_for(null, has_tonnes, has_value, has_head_count, other_unit)
        ) as figure,
        unit as settled_unit,
        other_unit
    from krafty_internal.catalogue
    left join krafty_internal.settled_items using (item_code)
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
