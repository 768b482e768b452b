-- For each comparison among the rows of `movers`, a wider one: the years up to its earlier year,
-- and those from its later year on. Where the data ends too soon, a second has the last years
-- instead, if they all follow the earlier one. So 2023 can be judged against 2010, but not yet
-- against 2022.
create or replace macro krafty_internal.surrounding_years(movers) as table
with spans as (
    select
        *,
        list_position(years, from_year) as earlier,
        list_position(years, to_year) as later,
        unnest(list_distinct([later, least(later, len(years) - lasting_years + 1)])) as first
    from (
        select comparison, item_code, from_year, to_year, list(country_code) as only_codes
        from query_table(movers)
        group by all
    )
    join (
        select item_code, list(year order by year) as years
        from krafty_internal.settled_years
        group by item_code
    ) using (item_code)
    cross join krafty_internal.limits
)

select
    2 * comparison + (first < later)::integer as comparison,
    spans.comparison as judged_comparison,
    item_code,
    only_codes,
    years[greatest(earlier - lasting_years + 1, 1):earlier] as from_years,
    years[first:first + lasting_years - 1] as to_years,
    to_years[-1] as to_year,
    len(to_years) = lasting_years as is_complete,
    ', in yearly means of ' || krafty_internal.year_span(from_years) || ' and '
        || krafty_internal.year_span(to_years) as span
from spans
where first = later or first > earlier;
