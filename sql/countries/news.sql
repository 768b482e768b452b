-- One row per country and its largest shocks and confirmed moves of the years up to $year.
with news as (
    select country_code, year, item_code, item, kind, description as text, size
    from trade_shocks
    union all
    select
        country_code,
        to_year,
        item_code,
        item,
        'move',
        format('From “{}” to “{}”. {}', from_cluster_name, to_cluster_name, reason),
        world_share
    from country_changes
    where change = 'moved' and verdict = 'confirmed'
)

select news.*
from news, krafty_internal.limits
where year between $year - limits.trend_years + 1 and $year
    and ($country::integer is null or country_code = $country)
    and ($items::integer[] is null or list_contains($items, item_code))
qualify row_number() over (
    partition by country_code, kind = 'move' order by size desc, year, item_code, text
) <= $most
order by country_code, year desc, size desc, item_code, text;
