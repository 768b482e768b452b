-- One row per item, year and country whose published cluster the current release changed.
select item_code, year, country_code as country
from assignment_revisions
where item_code in (select unnest($items))
    and is_from_new_data
    and run_id in (select run_id from runs join krafty_internal.current_source using (checksum))
qualify run_id = max(run_id) over (partition by item_code, year)
order by all;
