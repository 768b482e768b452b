-- One row per item, year and route; `missing` is the last known amount of what nobody reported.
-- This order keeps like numbers together, so that they compress well.
select
    item_code,
    year,
    exporter_code as exporter,
    importer_code as importer,
    amount,
    unobserved_amount as missing
from krafty_internal.settled_routes
where item_code in (select unnest($items))
order by item_code, exporter, importer, year;
