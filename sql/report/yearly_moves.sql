-- One row per pair of successive years and country of an item.
select *
from country_changes
where item_code = $item
order by to_year, amount_redirected desc, country_code;
