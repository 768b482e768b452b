-- One row per link between clusters: cluster_changes' columns for any two years or periods.
create or replace macro compare_clusters(for_item, year_a, year_b) as table
with asked as materialized (
    from krafty_internal.asked_pair(for_item, year_a, year_b)
)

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
from krafty_internal.cluster_events((from asked)) as links
join krafty_internal.catalogue using (item_code)
left join krafty_internal.fit_clusters as earlier
    on earlier.item_code = links.item_code
    and earlier.year = from_year
    and earlier.cluster_id = from_cluster_id
left join krafty_internal.fit_clusters as later
    on later.item_code = links.item_code
    and later.year = to_year
    and later.cluster_id = to_cluster_id
order by event, from_cluster_id, to_cluster_id;
