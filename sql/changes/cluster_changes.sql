-- One row per item, pair of successive analysed years and link between clusters.
create or replace view cluster_changes as
select
    links.item_code,
    item,
    from_year,
    to_year,
    from_cluster_id,
    earlier.cluster_name as from_cluster_name,
    to_cluster_id,
    later.cluster_name as to_cluster_name,
    n_countries,
    event,
    jaccard,
    from_n_countries,
    to_n_countries,
    from_world_export_share,
    to_world_export_share,
    from_world_import_share,
    to_world_import_share,
    carried_share
from krafty_internal.successive_cluster_changes as links
join krafty_internal.catalogue using (item_code)
left join krafty_internal.fit_clusters as earlier
    on earlier.item_code = links.item_code
    and earlier.year = from_year
    and earlier.cluster_id = from_cluster_id
left join krafty_internal.fit_clusters as later
    on later.item_code = links.item_code
    and later.year = to_year
    and later.cluster_id = to_cluster_id;
