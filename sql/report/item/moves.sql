-- One row per item, year and country that changed cluster or trade since the year before.
select
    item_code,
    to_year as year,
    country_code,
    change,
    verdict,
    reason,
    trade_change,
    round(amount_redirected, 3) as amount_redirected,
    is_large,
    is_lasting
from country_changes
where item_code in (select unnest($items))
    -- Small traders change partners all the time: their sentences would be a quarter of the site.
    and (change <> 'stayed' or (trade_change is not null and world_share >= 0.005))
order by item_code, to_year, country_code;
