-- One row per year and clustered country of an item, the largest traders first.
-- A stale item may have clusters for trade that the source no longer holds.
select
    year,
    country_code,
    assignments.cluster_id,
    (export_cluster, export_cluster_name) as export_bloc,
    (import_cluster, import_cluster_name) as import_bloc,
    confidence,
    fastmap_x,
    fastmap_y,
    coalesce(exports, 0) as exports,
    coalesce(imports, 0) as imports,
    coalesce(world_export_share + world_import_share, 0) / 2 as trade_share,
    top_buyer_code,
    top_buyer_share,
    top_supplier_code,
    top_supplier_share,
    coalesce(is_likely_hub, false) as is_likely_hub
from (select * from cluster_assignments where item_code = $item) as assignments
left join (select * from country_exposure where item_code = $item) using (year, country_code)
order by year, trade_share desc, country_code;
