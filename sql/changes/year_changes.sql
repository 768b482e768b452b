-- One row per item and pair of successive analysed years.
create or replace view year_changes as
from krafty_internal.summarise_changes('krafty_internal.successive_country_changes');
