-- One row per importer of an item and set of suppliers: what it loses in $year if any of them stops.
select
    country_code as country,
    supplier_codes as suppliers,
    direct_loss,
    traced_loss,
    share_of_imports,
    share_of_supply
from krafty_internal.supplier_losses([$item::integer], $year::integer)
order by country, suppliers;
