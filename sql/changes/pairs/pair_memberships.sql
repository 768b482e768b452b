-- One row per comparison and country with a cluster in the last year of either period.
create or replace macro krafty_internal.pair_memberships(pairs) as table
with last_years as (
    select
        pair,
        item_code,
        unnest([false, true]) as is_later,
        unnest([from_year, to_year]) as year
    from krafty_internal.pair_list(pairs)
)

select
    pair,
    country_code,
    max(case when not is_later then cluster_id end) as from_cluster_id,
    max(case when is_later then cluster_id end) as to_cluster_id
from last_years
join krafty_internal.fit_countries using (item_code, year)
group by all;
