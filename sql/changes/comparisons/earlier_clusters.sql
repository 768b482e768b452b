-- One row per item, year and cluster: its name, under the columns of a comparison's earlier year.
create or replace view krafty_internal.earlier_clusters as
select
    item_code, year as from_year, cluster_id as from_cluster_id, cluster_name as from_cluster_name
from krafty_internal.fit_clusters;
