-- One row per link between clusters, between any two years of an item.
select *
from compare_clusters($item, $from_year, $to_year)
order by event desc, from_cluster_id, to_cluster_id;
