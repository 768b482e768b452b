-- One row: the comparison of an item in two years or periods, such as 2010 or '2008-2010'.
-- Comparisons run forward in time, whichever is named first. It is an error if a period's last year
-- has no clusters, or any of its years no trade.
create or replace macro krafty_internal.asked_comparison(for_item, year_a, year_b) as table
with typed as (
    select unnest([year_a::varchar, year_b::varchar]) as period
),

parsed as (
    select
        coalesce(period, 'null') as period,
        regexp_extract(period, '^\s*(\d{1,4})(?:\.0*|\s*-\s*(\d{1,4}))?\s*$', ['first', 'last'])
            as ends,
        try_cast(ends['first'] as integer) as first_year,
        coalesce(try_cast(ends['last'] as integer), first_year) as last_year
    from typed
),

known as (
    select
        item_code,
        list(year order by year) as traded,
        list(year order by year) filter (digest is not null) as analysed
    from krafty_internal.asked_item(for_item)
    left join krafty_internal.settled_years using (item_code)
    left join krafty_internal.fit_years using (item_code, year)
    group by item_code
),

checked as (
    select
        item_code,
        case
            when period <> 'null' and not coalesce(first_year <= last_year, false)
                then error(format('{} is neither a year nor a period such as 2008-2010.', period))
            when traded[1] is null then error(format(
                'Item {} was clustered from earlier data. Run `krafty refresh`.', item_code
            ))
            when not coalesce(list_contains(analysed, last_year), false) then error(format(
                'Item {} has no clusters for {}. Its analysed years are {}.',
                item_code,
                coalesce(last_year::varchar, period),
                case
                    when len(analysed) > 2 and len(analysed) = analysed[-1] - analysed[1] + 1
                        then analysed[1] || ' to ' || analysed[-1]
                    else array_to_string(analysed, ', ')
                end
            ))
            when not list_has_all(traded, generate_series(first_year, last_year)) then error(format(
                'Item {} lacks trade in some years of {}. Its years run from {} to {}.',
                item_code, period, traded[1], traded[-1]
            ))
            else {'last': last_year, 'first': first_year}
        end as span
    from parsed
    cross join known
)

select
    1 as comparison,
    max(item_code) as item_code,
    min(span)['last'] as from_year,
    max(span)['last'] as to_year,
    generate_series(min(span)['first'], from_year)::integer[] as from_years,
    generate_series(max(span)['first'], to_year)::integer[] as to_years,
    null::integer[] as only_codes
from checked;
