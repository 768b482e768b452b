-- One row per year, side and large trader of an item that reported nothing on that side.
-- Silence can hide all of a country's trade, so it counts as large if it was in
-- that year or one of the five before; the share is the latest of those.
with sides as (
    select year, side, country_code, krafty_internal.exact_sum(amount) as amount
    from krafty_internal.routes
    unpivot (country_code for side in (exporter_code as 'export', importer_code as 'import'))
    where item_code = $item
    group by all
),

large as (
    select *, amount / sum(amount::decimal(38, 9)) over (partition by year, side)::double as share
    from sides
    qualify share >= $large_share
),

reports as materialized (
    select year, side, country_code
    from krafty_internal.reporters
    unpivot (has_reported for side in (reported_exports as 'export', reported_imports as 'import'))
    where has_reported and $reported_by in ('both', side || 'er')
),

-- A source with exporters' reports alone has no silent importers.
expected as (
    select distinct year, side from reports
)

select
    expected.year,
    expected.side,
    large.country_code,
    arg_max(share, large.year) as share,
    max(large.year) as share_year
from expected
join large on large.side = expected.side and expected.year - large.year between 0 and 5
join krafty_internal.areas using (country_code)
anti join reports
    on reports.year = expected.year
    and reports.side = expected.side
    and reports.country_code = large.country_code
where expected.year <= coalesce(last_year, expected.year)
group by all
order by expected.year, share desc, large.country_code, expected.side;
