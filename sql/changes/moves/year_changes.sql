-- One row per item and pair of successive analysed years.
create or replace view year_changes as
select item_code, item, summed.* exclude (item_code)
from krafty_internal.successive_year_changes as summed
join krafty_internal.catalogue using (item_code);
