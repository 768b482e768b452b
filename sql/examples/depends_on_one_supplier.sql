-- Which sizeable wheat importers bought three quarters or more from one supplier in 2021?
select
    country,
    top_supplier,
    round(top_supplier_share, 2) as top_supplier_share,
    round(imports) as tonnes
from country_exposure
where item_code = 15 and year = 2021 and top_supplier_share >= 0.75 and world_import_share >= 0.001
order by imports desc;
