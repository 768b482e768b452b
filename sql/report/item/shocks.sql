-- One row per item and shock, the largest first.
select item_code, year, country_code as country, side, kind, from_amount, to_amount, size, description
from trade_shocks
where item_code in (select unnest($items))
order by item_code, size desc, year, rank;
