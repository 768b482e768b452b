-- Whether the last run on the source with checksum $1 was followed by a rollback.
with successive as (
    select run_id, checksum, lead(command, 1, '') over (order by run_id) as next_command
    from runs
)

select coalesce(arg_max(next_command, run_id) = 'rollback', false)
from successive
where checksum = $1;
