-- Which countries shared a chicken cluster in every year since 2010?
with paths as (
    select country, list(cluster_id order by year) as path
    from cluster_assignments
    where item_code = 1058 and year >= 2010
    group by country
    qualify len(path) = max(len(path)) over ()
)

select count(*) as n_countries, string_agg(country, '; ' order by country) as countries
from paths
group by path
having count(*) > 1
order by n_countries desc, countries;
