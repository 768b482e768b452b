-- One row per item and year with trade: its total, and who reported it.
with reports as (
    select item_code, year, count(distinct country_code) as n_reporters
    from krafty_internal.trader_sides
    where item_code in (select unnest($items)) and is_reporting and amount > 0
    group by all
),

twice_seen as (
    select item_code, year, sum(amount) as seen_by_both
    from krafty_internal.settled_routes
    where item_code in (select unnest($items)) and exporter_amount > 0 and importer_amount > 0
    group by all
)

select
    item_code,
    year,
    year || case when is_provisional then ' (provisional)' else '' end as label,
    world_amount as amount,
    unobserved_amount as missing,
    krafty_internal.is_short(amount, missing) as is_short,
    coalesce(case when lists_reports then krafty_internal.sentence(concat(
        format('in {}, {} ', label, coalesce(n_reporters, 0)),
        case n_reporters when 1 then 'country' else 'countries' end,
        ' reported this item',
        ', and both sides saw ' || krafty_internal.percent(seen_by_both / amount) || ' of its trade'
    )) end, '') as coverage,
    note
from krafty_internal.settled_years
left join reports using (item_code, year)
left join twice_seen using (item_code, year)
left join krafty_internal.fit_years using (item_code, year)
cross join (select lists_reports from krafty_internal.current_source)
where item_code in (select unnest($items))
order by item_code, year;
