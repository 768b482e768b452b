-- One row per unbroken spell that a country spent in one cluster, and how the spell began.
with marked as (
    select
        year,
        cluster_id,
        cluster_name,
        is_provisional,
        cluster_id is distinct from lag(cluster_id) over (order by year) as is_first
    from cluster_assignments
    where item_code = $item and country_code = $country
),

arrivals as (
    select to_year as year, change, verdict, reason
    from country_changes
    where item_code = $item and country_code = $country and change in ('moved', 'entered')
),

numbered as (
    select *, count(*) filter (is_first or change is not null) over (order by year) as spell
    from marked
    left join arrivals using (year)
)

select
    min(year) as first_year,
    max(year) as last_year,
    bool_or(is_provisional) as is_provisional,
    any_value(cluster_id) as cluster_id,
    arg_max(cluster_name, year) as cluster_name,
    any_value(change) as change,
    any_value(verdict) as verdict,
    any_value(reason) as reason
from numbered
group by spell
order by spell;
