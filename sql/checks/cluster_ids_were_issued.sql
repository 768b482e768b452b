-- An id beyond the last one issued, which a later cluster would get again.
select item_code, year, cluster_id
from krafty_internal.fit_clusters
left join krafty_internal.issued_cluster_ids using (item_code)
where cluster_id not between 1 and coalesce(last_cluster_id, 0);
