-- Which large wheat traders changed partners from 2010 to 2023 and yet stayed in their cluster?
select country, to_cluster_name, round(amount_redirected) as tonnes, trade_change
from compare_years(15, 2010, 2023)
where change = 'stayed' and trade_change is not null
order by amount_redirected desc, country
limit 10;
