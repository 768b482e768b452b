-- One row per item, year and unreported route that still counts, at its last known amount.
select item_code, year, exporter_code as exporter, importer_code as importer, held_amount as amount
from krafty_internal.settled_routes
where item_code in (select unnest($items)) and held_amount > 0
order by item_code, exporter, importer, year;
