-- One row per item, year and cluster.
select
    item_code,
    year,
    cluster_id as id,
    cluster_name as name,
    typical_country_code as typical,
    round(stability, 3) as stability,
    note
from krafty_internal.fit_clusters
join krafty_internal.fit_years using (item_code, year)
where item_code in (select unnest($items))
order by item_code, year, id;
