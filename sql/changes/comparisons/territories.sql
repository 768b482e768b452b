-- One row per comparison and state that ended, or succeeded one, in its years. They count as one
-- territory, under the code of the state that ended. Its heir is the successor that trades most.
create or replace macro krafty_internal.territories(comparisons) as table
with states as (
    select
        comparison,
        item_code,
        from_years[1] as first_year,
        to_years[-1] as last_year,
        country_code,
        arg_min(predecessor_code, ended_in) as territory_code
    from query_table(comparisons)
    join krafty_internal.predecessor_states on ended_in >= from_years[1] and ended_in < to_years[-1]
    group by all
),

traders as (
    select
        comparison,
        country_code,
        territory_code,
        max(case year when first_year then amount else 0 end) as first_amount,
        max(case year when last_year then amount + held_amount else 0 end) as last_amount
    from krafty_internal.trader_sides
    join states using (item_code, country_code)
    group by all
)

select
    comparison,
    country_code,
    territory_code,
    arg_max(country_code, (last_amount, country_code)) over territory as heir_code
from traders
-- A user's table may give a successor's name to earlier years too.
where country_code = territory_code or first_amount = 0
window territory as (partition by comparison, territory_code)
-- A state without any trade on record has nothing to hand on.
qualify bool_or(country_code = territory_code) over territory;
