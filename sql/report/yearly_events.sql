-- One row per pair of successive years and link between an item's clusters.
select *
from cluster_changes
where item_code = $item
order by to_year, event desc, from_cluster_id, to_cluster_id;
