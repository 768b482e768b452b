-- The largest shocks after one year and up to another, at most one for each country.
select country_code, year, description
from trade_shocks
where item_code = $item and year > $after and year <= $until
qualify row_number() over (partition by country_code order by world_share desc, year, side) = 1
order by world_share desc, year, country_code
limit $most;
