-- One row per country, year and one of its $most largest shocks or lasting moves of that year.
with news as (
    select
        country_code,
        year,
        item_code,
        item,
        kind,
        krafty_internal.shock_label(kind, side) as label,
        description as text,
        size
    from trade_shocks
    union all
    select
        country_code,
        to_year,
        item_code,
        item,
        'move',
        case verdict when 'pending' then 'Pending move' else 'Lasting move' end,
        format(
            'From “{}” in {} to “{}”. {}', from_cluster_name, from_year, to_cluster_name, reason
        ),
        world_share
    from country_changes
    where change = 'moved' and verdict in ('confirmed', 'pending')
)

select * exclude (size)
from news
where ($country::integer is null or country_code = $country)
    and ($items::integer[] is null or list_contains($items, item_code))
qualify row_number() over (
    partition by country_code, year, kind = 'move' order by size desc, item_code, text
) <= $most
order by country_code, year desc, size desc, item_code, text;
