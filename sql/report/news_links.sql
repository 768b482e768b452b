-- One row per link between clusters, with each one's share of all trade, sold and bought.
select
    event,
    from_cluster_name,
    to_cluster_name,
    from_n_countries,
    to_n_countries,
    coalesce(greatest(from_world_export_share, from_world_import_share), 0) as from_share,
    coalesce(greatest(to_world_export_share, to_world_import_share), 0) as to_share
from compare_clusters($item, $earlier, $later)
order by greatest(from_share, to_share) desc, from_cluster_id, to_cluster_id;
