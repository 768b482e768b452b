-- One row per link between clusters: cluster_changes' columns for any two years or periods.
create or replace macro compare_clusters(for_item, year_a, year_b) as table
with asked as materialized (
    from krafty_internal.asked_comparison(for_item, year_a, year_b)
)

select
    item_code, item, from_year, to_year,
    from_cluster_id, from_cluster_name, to_cluster_id, to_cluster_name,
    n_countries, event, jaccard, from_n_countries, to_n_countries,
    from_world_export_share, to_world_export_share, from_world_import_share, to_world_import_share,
    carried_share
from krafty_internal.cluster_events('asked')
join krafty_internal.catalogue using (item_code)
left join krafty_internal.earlier_clusters using (item_code, from_year, from_cluster_id)
left join krafty_internal.later_clusters using (item_code, to_year, to_cluster_id)
order by event, from_cluster_id, to_cluster_id;
