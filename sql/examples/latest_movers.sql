-- Who has moved in each item's last three years, for good or so far?
select item, to_year, country, to_cluster_name, verdict, reason
from country_changes
qualify to_year > max(to_year) over (partition by item_code) - 3
    and change = 'moved'
    and verdict in ('confirmed', 'pending')
order by item, to_year desc, amount_changed desc, country;
