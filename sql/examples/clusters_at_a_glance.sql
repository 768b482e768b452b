-- What were the chicken clusters of 2023, and how much of world trade did each carry?
select
    cluster_name,
    n_countries,
    typical_country,
    round(100 * world_export_share, 1) as percent_of_exports,
    round(100 * world_import_share, 1) as percent_of_imports,
    round(stability, 2) as stability
from clusters
where item_code = 1058 and year = 2023
order by exports + imports desc;
