-- One row per item, year and clustered country.
select
    item_code,
    country_code as country,
    year,
    cluster_id as cluster,
    export_cluster as export_group,
    import_cluster as import_group,
    floor(1000 * confidence) / 1000 as confidence,
    is_carried,
    round(fastmap_x, 3) as x,
    round(fastmap_y, 3) as y
from cluster_assignments
where item_code in (select unnest($items))
order by item_code, country_code, year;
