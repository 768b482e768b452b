-- One row per analysed item, year, side, country and partner: each route as both of its ends see it.
create or replace view krafty_internal.sided_routes as
select
    item_code, year, 'export' as side, exporter_code as country_code, importer_code as partner_code,
    amount, held_amount, unobserved_amount
from krafty_internal.settled_routes
union all
select item_code, year, 'import', importer_code, exporter_code, amount, held_amount, unobserved_amount
from krafty_internal.settled_routes;
