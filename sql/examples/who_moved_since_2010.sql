-- Who moved to another chicken cluster between 2010 and 2023, by a lasting change in its own trade?
select country, from_cluster_name, to_cluster_name, round(amount_changed) as tonnes, reason
from compare_years(1058, 2010, 2023)
where change = 'moved' and verdict = 'confirmed'
order by amount_changed desc, country;
