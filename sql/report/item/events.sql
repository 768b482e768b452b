-- One row per item, year and link to the clusters of the year before.
select item_code, to_year as year, event, from_cluster_id, to_cluster_id, n_countries
from cluster_changes
where item_code in (select unnest($items))
order by all;
