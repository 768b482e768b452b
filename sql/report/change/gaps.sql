-- item/gaps.sql for the yearly means of a period.
select
    country_code as country,
    side,
    sum(unobserved_amount) / ($last - $first + 1) as missing,
    bool_or(is_silent) as is_silent,
    krafty_internal.is_short(sum(amount), sum(unobserved_amount))
        or (bool_or(is_silent) and sum(amount) = 0) as is_short
from krafty_internal.trader_sides
where item_code = $item and year between $first and $last
group by country_code, side
order by country, side;
