-- One row per item, importer and set of suppliers: what it loses in $year if any of them stops.
select
    item_code,
    country_code as country,
    supplier_codes as suppliers,
    direct_loss,
    traced_loss,
    share_of_imports,
    share_of_supply
from krafty_internal.supplier_losses($items::integer[], $year::integer)
order by item_code, country, suppliers;
