-- One row per item, pair of successive analysed years and link between clusters.
create or replace view cluster_changes as
select
    item_code, item, from_year, to_year,
    from_cluster_id, from_cluster_name, to_cluster_id, to_cluster_name,
    n_countries, event, jaccard, from_n_countries, to_n_countries,
    from_world_export_share, to_world_export_share, from_world_import_share, to_world_import_share,
    carried_share
from krafty_internal.successive_cluster_changes
join krafty_internal.catalogue using (item_code)
left join krafty_internal.earlier_clusters using (item_code, from_year, from_cluster_id)
left join krafty_internal.later_clusters using (item_code, to_year, to_cluster_id);
