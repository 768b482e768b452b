-- What were the largest shocks since 2020, over all analysed items?
select item, year, kind, description
from trade_shocks
where year >= 2020
order by size desc
limit 10;
