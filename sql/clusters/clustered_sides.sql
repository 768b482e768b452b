-- One row per item, analysed year, route and side: each route as both of its ends see it.
create or replace view krafty_internal.clustered_sides as
select
    item_code,
    year,
    side,
    case side when 'export' then exporter_code else importer_code end as country_code,
    case side when 'export' then importer_code else exporter_code end as partner_code,
    case side when 'export' then exporter_cluster_id else importer_cluster_id end as cluster_id,
    exporter_cluster_id = importer_cluster_id as is_in_cluster,
    amount
from krafty_internal.clustered_routes
cross join (values ('export'), ('import')) as sides (side);
