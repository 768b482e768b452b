-- One row per route that is not minute, between any two years of an item, the largest first.
select
    exporter_code,
    importer_code,
    greatest(from_world_share, to_world_share) as size,
    comparable_change,
    coalesce(columns('^(from|to)_(amount|comparable_amount|comparable_share_of_.*)$'), 0) as '\0',
    from_is_disputed,
    to_is_disputed,
    coalesce(from_is_disputed or to_is_disputed, false) as is_disputed
from compare_flows($item, $from_year, $to_year)
where size >= 0.0001
order by size desc, exporter_code, importer_code;
