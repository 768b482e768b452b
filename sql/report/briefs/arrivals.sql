-- One row per year in which a country joined a cluster, with the name that it had in that year.
select year, cluster_name, verdict, reason
from cluster_assignments
left join (
    select item_code, to_year as year, country_code, verdict, reason
    from country_changes
    where change = 'moved'
) using (item_code, year, country_code)
where item_code = $item and country_code = $country
qualify cluster_id is distinct from lag(cluster_id) over (order by year)
order by year;
