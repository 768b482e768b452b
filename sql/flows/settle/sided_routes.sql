-- One row per analysed item, year, side, country and partner: each route as both its ends see it.
create or replace view krafty_internal.sided_routes as
select 'export' as side, * rename (exporter_code as country_code, importer_code as partner_code)
from krafty_internal.settled_routes
union all by name
select 'import' as side, * rename (importer_code as country_code, exporter_code as partner_code)
from krafty_internal.settled_routes;
