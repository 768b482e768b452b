-- One row per comparison and year of its two periods.
--
-- Every macro that takes `comparisons` takes the name of a relation like asked_comparison's. A
-- single year is a period of one. only_codes, unless null, limits the work to those countries.
create or replace macro krafty_internal.compared_years(comparisons) as table
select * exclude (years), len(years)::integer as n_years, unnest(years) as year
from (
    select
        comparison,
        item_code,
        only_codes,
        unnest([false, true]) as is_later,
        unnest([from_years, to_years]) as years
    from query_table(comparisons)
);
