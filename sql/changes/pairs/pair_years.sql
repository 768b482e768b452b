-- One row per comparison and year of its two periods.
create or replace macro krafty_internal.pair_years(pairs) as table
with periods as (
    select
        pair,
        item_code,
        only_codes,
        unnest([false, true]) as is_later,
        unnest([generate_series(from_first, from_year), generate_series(to_first, to_year)])
            as years
    from krafty_internal.pair_list(pairs)
)

select * exclude (years), len(years) as n_years, unnest(years)::integer as year
from periods;
