-- One row per link between the clusters of two periods' last years.
from compare_clusters($item, $earlier, $later) order by event, from_cluster_id, to_cluster_id;
