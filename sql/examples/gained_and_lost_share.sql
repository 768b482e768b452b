-- Which chicken exporters gained or lost most market share from 2010 to 2023, like for like?
select
    country,
    round(100 * from_comparable_world_share, 1) as percent_2010,
    round(100 * to_comparable_world_share, 1) as percent_2023
from compare_trade(1058, 2010, 2023)
where side = 'export' and comparable_change is not null
order by abs(to_comparable_world_share - from_comparable_world_share) desc, country
limit 10;
