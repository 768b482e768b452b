-- Keeps the assignments that a run takes down, but for any that it made itself.
-- FAO revises old years, and keeps no old copy.
insert into krafty_internal.past_assignments by name
select *, $run_id as replaced_run_id, $why as replaced_because
from krafty_internal.current_assignments
where item_code = $item_code and list_contains($years, year) and run_id <> $run_id
order by year, country_code;
