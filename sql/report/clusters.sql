-- One row per year and cluster of an item, those with most trade first.
select
    year,
    cluster_id,
    cluster_name as name,
    n_countries,
    typical_country_code,
    coalesce(world_export_share, 0) as export_share,
    coalesce(world_import_share, 0) as import_share,
    stability,
    note
from clusters
where item_code = $item
order by year, export_share + import_share desc, cluster_id;
