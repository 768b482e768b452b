-- One row per item, year, exporter and importer: an analysed item's flows as they were clustered,
-- and any other's as the source has them now.
create or replace view krafty_internal.item_flows as
select item_code, year, exporter_code, importer_code, exporter_amount, importer_amount, amount
from krafty_internal.settled_routes
union all
from krafty_internal.measured_flows
where item_code not in (select item_code from krafty_internal.settled_items);
