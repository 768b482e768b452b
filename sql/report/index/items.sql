-- One row per item in `items`: its figures in the year at the same place in `years`.
with asked as (
    select unnest($items::integer[]) as item_code, unnest($years::integer[]) as year
),

trends as (
    select
        item_code,
        list(round(world_amount + unobserved_amount, 3) order by settled_years.year)[-20:] as trend
    from krafty_internal.settled_years
    join asked using (item_code)
    where settled_years.year <= asked.year
    group by item_code
),

counts as (
    select item_code, year, count(*) as n_clusters from krafty_internal.fit_clusters group by all
),

-- FAO's names lack everyday words, so an item also answers to its groups' names, such as beef.
names as (
    select item_code, list(name order by name) as other_names
    from (
        from krafty_internal.item_names
        union
        select unnest(member_codes), lower(name) from krafty_internal.bundled_item_groups
    )
    group by item_code
)

select
    item_code,
    world_amount as amount,
    unobserved_amount as missing,
    krafty_internal.is_short(amount, missing) as is_short,
    n_clusters,
    coalesce(trend, []) as trend,
    coalesce(other_names, []) as other_names
from asked
left join krafty_internal.settled_years using (item_code, year)
left join counts using (item_code, year)
left join trends using (item_code)
left join names using (item_code)
order by item_code;
