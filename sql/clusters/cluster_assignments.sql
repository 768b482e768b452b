-- One row per item, year and country that trades.
create or replace view cluster_assignments as
select
    item_code,
    item,
    year,
    country_code,
    iso3,
    country,
    region,
    cluster_id,
    cluster_name,
    export_cluster,
    export_cluster_name,
    import_cluster,
    import_cluster_name,
    confidence,
    coalesce(is_provisional, false) as is_provisional,
    fastmap_x,
    fastmap_y
from krafty_internal.fit_countries
join krafty_internal.fit_clusters using (item_code, year, cluster_id)
join krafty_internal.catalogue using (item_code)
join krafty_internal.areas using (country_code)
left join krafty_internal.source_years using (year);
