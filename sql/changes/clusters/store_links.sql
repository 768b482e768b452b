-- Stores the links between the clusters of successive analysed years.
insert into krafty_internal.successive_cluster_changes by name
with analysed as (from successive where is_of_clusters)

from krafty_internal.cluster_events('analysed')
order by all;
