-- A flow stored twice would be counted twice.
-- Flows are stored in order, and keys that always rise can't repeat. That is quick to see, so the
-- grouping, which takes half a gigabyte on all of FAO's data, only gets rows when they don't.
with keys as (
    select ((item_code::bigint * 4096 + year) * 8192 + exporter_code) * 8192 + importer_code as key
    from krafty_internal.reported_flows
),

steps as (
    select key - lag(key) over () as step
    from keys
)

select item_code, year, exporter_code, importer_code, count(*) as n_rows
from krafty_internal.reported_flows
where (select min(step) from steps) <= 0
group by item_code, year, exporter_code, importer_code
having count(*) > 1;
