-- The rows of settled_years for new_sides, the result of sides.sql for the items in $members.
with priced as (
    select
        year,
        coalesce(exporter_value_usd, importer_value_usd) as usd,
        case when exporter_value_usd is not null then krafty_internal.in_figure(
            $figure,
            exporter_tonnes, exporter_value_usd, exporter_head_count, exporter_other_quantity
        ) else krafty_internal.in_figure(
            $figure,
            importer_tonnes, importer_value_usd, importer_head_count, importer_other_quantity
        ) end as amount
    from krafty_internal.reported_flows
    anti join krafty_internal.suspects using (item_code, year, exporter_code, importer_code)
    where item_code in $members::integer[]
),

prices as (
    select year, krafty_internal.exact_sum(usd) / krafty_internal.exact_sum(amount) as usd_per_unit
    from priced
    where usd > 0 and amount > 0
    group by year
),

worlds as (
    select
        year,
        krafty_internal.exact_sum(amount) as amount,
        krafty_internal.exact_sum(unobserved_amount) as unobserved_amount
    from new_sides
    group by year, side
)

select
    year,
    is_provisional,
    max(amount) as world_amount,
    max(unobserved_amount) as unobserved_amount,
    usd_per_unit
from worlds
join krafty_internal.source_years using (year)
left join prices using (year)
group by all
order by year;
