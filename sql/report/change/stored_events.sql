-- The rows of events.sql for successive years, which are stored.
from cluster_changes
where item_code = $item and from_year::varchar = $earlier and to_year::varchar = $later
order by event, from_cluster_id, to_cluster_id;
