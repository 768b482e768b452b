-- One row per link between the clusters of two periods.
select event, from_cluster_id as from_cluster, to_cluster_id as to_cluster, n_countries
from compare_clusters($item, $earlier, $later)
order by all;
