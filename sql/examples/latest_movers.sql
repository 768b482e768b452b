-- Who are each item's five latest movers, confirmed or still pending?
select item, to_year, country, to_cluster_name, verdict, reason
from country_changes
where change = 'moved' and verdict in ('confirmed', 'pending')
qualify row_number() over (partition by item_code order by to_year desc, amount_changed desc) <= 5
order by item, to_year desc, amount_changed desc;
