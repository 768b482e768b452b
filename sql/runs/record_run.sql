insert into runs by name
select
    $run_id as run_id,
    $command as command,
    $published_at as published_at,
    source,
    checksum,
    release_date,
    $version as version,
    $is_new_source as is_new_source,
    $n_items as n_items,
    $n_fitted as n_fitted,
    $n_failed as n_failed,
    $flow_run_id as flow_run_id
from krafty_internal.current_source;
