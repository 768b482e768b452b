-- One row per comparison and country with a cluster in the last year of either period.
create or replace macro krafty_internal.memberships(comparisons) as table
select
    comparison,
    country_code,
    max(case when not is_later then cluster_id end) as from_cluster_id,
    max(case when is_later then cluster_id end) as to_cluster_id,
    case
        when from_cluster_id is null then 'entered'
        when to_cluster_id is null then 'left'
        when from_cluster_id = to_cluster_id then 'stayed'
        else 'moved'
    end as change
from krafty_internal.fit_countries
join (
    select
        comparison,
        item_code,
        unnest([from_year, to_year]) as year,
        unnest([false, true]) as is_later
    from query_table(comparisons)
) using (item_code, year)
group by comparison, country_code;
