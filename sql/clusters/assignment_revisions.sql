-- One row per run, item, year and country whose published assignment that run revised.
-- A refitted cluster takes over the published id that it overlaps most, so ids can be compared.
create or replace view assignment_revisions as
with replaced as (
    select item_code, year, run_id as previous_run_id, replaced_run_id as run_id
    from krafty_internal.past_assignments
    where replaced_because not in ('new_settings', 'new_method')
    group by all
),

earlier as (
    select
        item_code,
        year,
        country_code,
        replaced_run_id as run_id,
        cluster_id as previous_cluster_id,
        cluster_name as previous_cluster_name
    from krafty_internal.past_assignments
),

later as (
    select item_code, year, country_code, run_id, cluster_id, cluster_name
    from assignment_history
),

revised as (
    select *
    from earlier
    full join later using (item_code, year, country_code, run_id)
    join replaced using (item_code, year, run_id)
    where previous_cluster_id is distinct from cluster_id
)

select
    item_code,
    item,
    year,
    country_code,
    iso3,
    country,
    case
        when previous_cluster_id is null then 'added'
        when cluster_id is null then 'removed'
        else 'reassigned'
    end as revision,
    previous_cluster_id,
    previous_cluster_name,
    cluster_id,
    cluster_name,
    previous_run_id,
    previous.release_date as previous_release_date,
    revised.run_id,
    revising.release_date,
    revising.checksum <> previous.checksum as is_from_new_data,
    short_name
from revised
join krafty_internal.catalogue using (item_code)
join krafty_internal.areas using (country_code)
left join runs as previous on previous.run_id = previous_run_id
left join runs as revising on revising.run_id = revised.run_id;
