-- One row per year and confirmed move among that year's largest across all items.
-- Units can't be compared, so tonnes, which nearly all items have, come first.
with largest as (
    select
        *,
        row_number() over (
            partition by to_year
            order by unit <> 't', unit, amount_redirected desc, item_code, country_code
        ) as place
    from country_changes
    where change = 'moved' and verdict = 'confirmed'
    qualify place <= 30
)

select
    to_year as year,
    item_code,
    country_code as country,
    from_cluster_name as from_name,
    to_cluster_name as to_name,
    reason,
    amount_redirected as redirected
from largest
order by year, place;
