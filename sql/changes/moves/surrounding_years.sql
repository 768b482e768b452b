-- One comparison for each in `movers`, of the years up to its earlier year with those from its later
-- one on. Where the data ends too soon, a second has the last years instead, if they all follow the
-- earlier year: so 2023 can be judged against 2010, though not yet against 2022.
create or replace macro krafty_internal.surrounding_years(comparisons, movers) as table
with known as (
    select item_code, list(year order by year) as years
    from krafty_internal.settled_years
    semi join query_table(comparisons) using (item_code)
    group by item_code
),

spans as (
    select
        comparison,
        item_code,
        only_codes,
        lasting_years,
        list_position(years, from_year) as a,
        list_position(years, to_year) as b,
        years[greatest(a - lasting_years + 1, 1):a] as from_years,
        unnest(list_distinct([b, least(b, len(years) - lasting_years + 1)])) as first,
        years
    from (
        select comparison, list(country_code) as only_codes from query_table(movers) group by all
    )
    join (select comparison, item_code, from_year, to_year from query_table(comparisons))
        using (comparison)
    join known using (item_code)
    cross join krafty_internal.limits
)

select
    2 * comparison + (first < b)::integer as comparison,
    spans.comparison as judged_comparison,
    item_code,
    from_years,
    years[first:first + lasting_years - 1] as to_years,
    len(to_years) = lasting_years as is_complete,
    only_codes
from spans
where first = b or first > a;
