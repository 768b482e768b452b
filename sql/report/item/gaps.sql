-- One row per item, year, country and side that is silent, or whose total is short.
select
    item_code,
    country_code as country,
    side,
    year,
    round(unobserved_amount, 3) as missing,
    is_silent,
    is_suspect
from krafty_internal.trader_sides
where item_code in (select unnest($items)) and (is_silent or unobserved_amount > 0)
order by all;
