-- Who are the confirmed movers of each item's latest year?
select item, to_year, country, to_cluster_name, reason
from country_changes
qualify to_year = max(to_year) over (partition by item_code)
    and change = 'moved'
    and verdict = 'confirmed'
order by item, amount_redirected desc, country;
