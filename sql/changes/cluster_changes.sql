-- One row per item, pair of successive analysed years and link between clusters.
create or replace view cluster_changes as
from krafty_internal.name_cluster_changes('krafty_internal.successive_cluster_changes');
