-- One row per year and confirmed or pending move among that year's largest across all items.
-- Units can't be compared, so tonnes, which nearly all items have, come first.
select
    to_year as year,
    item_code,
    country_code as country,
    from_cluster_name as from_name,
    to_cluster_name as to_name,
    verdict,
    reason,
    amount_changed as amount
from country_changes
where change = 'moved' and verdict in ('confirmed', 'pending')
qualify row_number() over (
    partition by to_year order by unit <> 't', unit, amount desc, item_code, country_code
) <= 30
order by year, unit <> 't', unit, amount desc, item_code, country;
