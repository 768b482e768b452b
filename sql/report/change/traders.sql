-- One row per side and country in a period of an item: its yearly mean, the largest first.
select
    side,
    country_code,
    krafty_internal.exact_sum(amount) / count(*) as amount,
    krafty_internal.exact_sum(unobserved_amount) / count(*) as missing,
    bool_or(is_silent) as is_silent
from krafty_internal.trader_sides
where item_code = $item and year between $first and $last
group by side, country_code
order by side, sum(amount + unobserved_amount) desc, country_code;
