-- One row per item, year, side and group of countries by that side alone.
select distinct item_code, year, side, number, name
from krafty_internal.fit_countries
unpivot (
    (number, name) for side in (
        (export_cluster, export_cluster_name) as 'export',
        (import_cluster, import_cluster_name) as 'import'
    )
)
where item_code in (select unnest($items))
order by all;
