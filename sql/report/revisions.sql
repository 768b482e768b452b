-- One row per year and country of an item whose published cluster the current release changed.
select year, country_code, previous_cluster_id, cluster_id
from assignment_revisions
where item_code = $item
    and is_from_new_data
    and run_id in (select run_id from runs join krafty_internal.current_source using (checksum))
qualify run_id = max(run_id) over (partition by year)
order by year, country_code;
