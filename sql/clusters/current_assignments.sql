-- One row per item, year and country: what the history keeps of a published assignment.
create or replace view krafty_internal.current_assignments as
select item_code, year, country_code, cluster_id, cluster_name, confidence, run_id
from krafty_internal.fit_countries
join krafty_internal.fit_clusters using (item_code, year, cluster_id)
join krafty_internal.fit_years using (item_code, year);
