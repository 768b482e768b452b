-- One row per link between clusters: cluster_changes' columns for any two years.
create or replace macro compare_clusters(for_item, year_a, year_b) as table
with compared as materialized (
    from krafty_internal.cluster_events(for_item, krafty_internal.one_pair(year_a, year_b))
)

from krafty_internal.name_cluster_changes('compared')
union all by name
from krafty_internal.refuse_unanalysed(for_item, year_a, year_b)
order by event, from_cluster_id, to_cluster_id
offset 0;
