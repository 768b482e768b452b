-- A confidence or stability outside 0 to 1. To DuckDB, NaN is above every number.
select item_code, year, cluster_id, confidence as share
from krafty_internal.fit_countries
where confidence not between 0 and 1
union all
select item_code, year, cluster_id, stability
from krafty_internal.fit_clusters
where stability not between 0 and 1;
