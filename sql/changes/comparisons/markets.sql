-- One row per comparison: the size of the world's trade, its price, and the growth that all share.
-- Only dollars have such growth, from prices. It is the median of the large traders', because the
-- world's total would let one giant's collapse pass for the market's.
create or replace macro krafty_internal.markets(comparisons) as table
with years as (
    from krafty_internal.settled_years
    join krafty_internal.compared_years(comparisons) using (item_code, year)
    join krafty_internal.settled_items using (item_code)
),

traders as (
    select
        comparison,
        krafty_internal.exact_mean(case when not is_later then amount end) as from_amount,
        krafty_internal.exact_mean(case when is_later then amount end) as to_amount
    from krafty_internal.trader_sides
    join (from years where unit = 'USD') using (item_code, year)
    cross join krafty_internal.limits
    where not is_silent
    group by comparison, country_code, side
    having max(amount / world_amount) >= max(large_share) and from_amount > 0 and to_amount > 0
),

growth as (
    select comparison, median(to_amount / from_amount) as growth from traders group by comparison
)

select
    comparison,
    unit,
    max(world_amount) as world,
    max(coalesce(usd_per_unit, case unit when 't' then usd_per_tonne when 'USD' then 1 end))
        as price,
    coalesce(max(growth), 1) as market_growth
from years
left join growth using (comparison)
cross join krafty_internal.limits
group by comparison, unit;
