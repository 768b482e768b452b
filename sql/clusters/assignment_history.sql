-- One row per item, year, country and run that fitted that year, the current one included.
create or replace view assignment_history as
with versions as (
    select * from krafty_internal.current_assignments
    union all by name
    select * from krafty_internal.past_assignments
)

select
    item_code,
    item,
    year,
    country_code,
    iso3,
    country,
    cluster_id,
    cluster_name,
    confidence,
    run_id,
    source,
    release_date,
    replaced_run_id is null as is_current,
    replaced_run_id,
    replaced_because,
    short_name
from versions
join krafty_internal.catalogue using (item_code)
join krafty_internal.areas using (country_code)
left join runs using (run_id);
