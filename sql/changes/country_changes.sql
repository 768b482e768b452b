-- One row per item, pair of successive analysed years and country.
create or replace view country_changes as
from krafty_internal.name_country_changes('krafty_internal.successive_country_changes');
