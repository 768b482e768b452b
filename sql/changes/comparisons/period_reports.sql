-- One row per comparison, country and side: in how many years of each period it reported, and in
-- how many it was there to be named.
-- A territory reports when the state that ended does, and then its heir.
create or replace macro krafty_internal.period_reports(comparisons) as table
with states as materialized (
    from krafty_internal.territories(comparisons)
),

yearly as (
    select
        *,
        is_reporting and (country_code in (territory_code, heir_code)) is not false as has_reported,
        -- Before a state began its partners named others, so their silence on it is no zero.
        amount > 0 or year >= coalesce(first_year, year) as is_on_record
    from krafty_internal.trader_sides
    join krafty_internal.compared_years(comparisons) using (item_code, year)
    join krafty_internal.areas using (country_code)
    left join states using (comparison, country_code)
),

counts as (
    select
        comparison,
        coalesce(territory_code, country_code) as territory_code,
        side,
        sum((has_reported and not is_later)::integer)::integer as from_n_reported,
        sum((has_reported and is_later)::integer)::integer as to_n_reported,
        sum((is_on_record and not is_later)::integer)::integer as from_n_on_record,
        sum((is_on_record and is_later)::integer)::integer as to_n_on_record
    from yearly
    group by 1, 2, 3
)

select
    counts.*,
    coalesce(country_code, territory_code) as country_code,
    coalesce(heir_code, territory_code) as heir_code,
    states.heir_code is not null as has_state_changed
from counts
left join states using (comparison, territory_code);
