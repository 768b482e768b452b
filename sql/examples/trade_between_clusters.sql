-- Between which wheat clusters did most trade flow in 2021?
select exporter_cluster_name, importer_cluster_name, round(100 * world_share, 1) as percent_of_world
from cluster_flows
where item_code = 15 and year = 2021
order by world_share desc
limit 10;
