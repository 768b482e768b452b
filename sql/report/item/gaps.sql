-- One row per item, year, country and side that is silent, or whose total is short.
with sizes as (
    select
        *,
        amount + unobserved_amount as whole,
        sum(whole) over (partition by item_code, year, country_code) as own_trade
    from krafty_internal.trader_sides
    where item_code in (select unnest($items))
    qualify is_silent or unobserved_amount > 0
)

select
    item_code,
    country_code as country,
    side,
    year,
    round(sizes.unobserved_amount, 3) as missing,
    krafty_internal.is_short(amount, sizes.unobserved_amount) or (is_silent and amount = 0)
        as is_short,
    is_silent,
    is_suspect,
    -- A map hatches the silence of a side that matters to the country, or to the world.
    is_silent and whole > least(0.1 * own_trade, 0.005 * world_amount) as is_marked
from sizes
join krafty_internal.settled_years using (item_code, year)
order by all;
