-- One row per year and shock among that year's largest across all items, the largest first.
select year, item_code, country_code as country, side, kind, description
from trade_shocks
qualify row_number() over (partition by year order by size desc, item_code, rank) <= 40
order by year, size desc, item_code, rank;
