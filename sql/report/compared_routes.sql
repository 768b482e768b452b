-- One row per route that is not minute, between any two years of an item, the largest first.
select
    *,
    greatest(from_world_share, to_world_share) as size,
    coalesce(from_is_disputed or to_is_disputed, false) as is_disputed
from compare_flows($item, $from_year, $to_year)
where size >= 0.0001
order by size desc, exporter_code, importer_code;
