-- One row per item, analysed year and route, with the cluster of each end.
create or replace view krafty_internal.clustered_routes as
select
    routes.item_code,
    routes.year,
    exporter_code,
    importer_code,
    origin.cluster_id as exporter_cluster_id,
    destination.cluster_id as importer_cluster_id,
    amount
from krafty_internal.settled_routes as routes
join krafty_internal.fit_countries as origin
    on origin.item_code = routes.item_code
    and origin.year = routes.year
    and origin.country_code = exporter_code
join krafty_internal.fit_countries as destination
    on destination.item_code = routes.item_code
    and destination.year = routes.year
    and destination.country_code = importer_code
where amount > 0;
