-- A reporter whose trade with a partner leaps from next to nothing to many items at once, or ends
-- for good from that many, has changed its list of partners. Trade itself comes and goes item by
-- item. South Africa long left out its customs union, and France absorbed its overseas departments.
insert into krafty_internal.partner_spans
with yearly as (
    select
        year,
        exporter_code,
        importer_code,
        unnest(['export', 'import']) as side,
        unnest([exporter_code, importer_code]) as reporter_code,
        unnest([n_items_sold, n_items_bought]) as n_items,
        unnest([
            coalesce(nullif(exporter_value_usd, 0), exporter_quantity),
            coalesce(nullif(importer_value_usd, 0), importer_quantity)
        ]) as amount
    from pair_totals
    cross join krafty_internal.current_source
    where lists_reports
),

-- Its own first and last reports say nothing of its partners, and source_sides has them.
reporters as (
    select side, reporter_code, min(year) as first_year, max(year) as last_year
    from yearly
    where n_items > 0
    group by all
),

breaks as (
    select
        *,
        year > first_year and amount > unbelievable_rise * coalesce(
            max(amount) over (by_year rows between unbounded preceding and 1 preceding), 0
        ) as is_first,
        year < last_year and lead(year) over by_year is null as is_last
    from yearly
    join reporters using (side, reporter_code)
    cross join krafty_internal.limits
    where n_items > 0
    window by_year as (partition by exporter_code, importer_code, side order by year)
    qualify n_items >= many_items and (is_first or is_last)
)

select
    exporter_code,
    importer_code,
    max(year) filter (side = 'export' and is_first),
    max(year) filter (side = 'export' and is_last),
    max(year) filter (side = 'import' and is_first),
    max(year) filter (side = 'import' and is_last)
from breaks
group by exporter_code, importer_code
order by exporter_code, importer_code;
