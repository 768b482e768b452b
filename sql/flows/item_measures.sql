-- One row per item: which figures measure its trade. Items with no analysis get the defaults.
create or replace view krafty_internal.item_measures as
with chosen as (
    select
        item_code,
        item,
        other_unit,
        coalesce(reported_by, 'both') as reported_by,
        case
            when measure = 'value' then 'value_usd'
            when has_tonnes then 'tonnes'
            when has_value and measure is null then 'value_usd'
            when has_head_count then 'head_count'
            when other_unit is not null then 'other_quantity'
            else 'tonnes'
        end as figure
    from krafty_internal.catalogue
    left join krafty_internal.item_settings using (item_code)
)

select
    item_code,
    item,
    reported_by,
    figure,
    case figure when 'value_usd' then 'value' else 'quantity' end as measure,
    case figure
        when 'tonnes' then 't'
        when 'value_usd' then 'USD'
        when 'head_count' then 'head'
        else other_unit
    end as unit
from chosen;
