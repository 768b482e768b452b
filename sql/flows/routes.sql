-- One row per analysed item, year, exporter and importer with trade that was seen and believed.
create or replace view krafty_internal.routes as
select
    item_code, year, exporter_code, importer_code,
    amount, unit, exporter_amount, importer_amount, is_suspect
from krafty_internal.settled_routes
join krafty_internal.settled_items using (item_code)
where amount > 0;
