-- Adds names to `events`, which names a relation like cluster_events' result.
create or replace macro krafty_internal.name_cluster_changes(events) as table
select
    links.item_code,
    item,
    from_year,
    to_year,
    from_cluster_id,
    earlier.cluster_name as from_cluster_name,
    to_cluster_id,
    later.cluster_name as to_cluster_name,
    n_countries,
    event,
    jaccard
from query_table(events) as links
join krafty_internal.catalogue using (item_code)
left join krafty_internal.fit_clusters as earlier
    on earlier.item_code = links.item_code
    and earlier.year = from_year
    and earlier.cluster_id = from_cluster_id
left join krafty_internal.fit_clusters as later
    on later.item_code = links.item_code
    and later.year = to_year
    and later.cluster_id = to_cluster_id;
