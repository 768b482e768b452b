-- One row per analysed item, with its latest year: the items in $1 first, then those just updated.
with latest as (
    select item_code, max(year) as year
    from krafty_internal.fit_years
    group by item_code
),

sizes as (
    select item_code, year, count(distinct cluster_id) as n_clusters, count(*) as n_countries
    from krafty_internal.fit_countries
    join latest using (item_code, year)
    group by all
)

select item_code, item, year, is_provisional, n_clusters, n_countries
from sizes
join analyses using (item_code)
join krafty_internal.settled_years using (item_code, year)
order by list_contains($1::integer[], item_code) desc, run_id desc, n_countries desc, item_code;
