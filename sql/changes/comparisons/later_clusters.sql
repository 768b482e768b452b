-- One row per item, year and cluster: its name, under the columns of a comparison's later year.
create or replace view krafty_internal.later_clusters as
select item_code, year as to_year, cluster_id as to_cluster_id, cluster_name as to_cluster_name
from krafty_internal.fit_clusters;
