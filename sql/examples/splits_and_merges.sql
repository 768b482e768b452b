-- Which chicken clusters split or merged since 2020?
select to_year, event, from_cluster_name, to_cluster_name, n_countries
from cluster_changes
where item_code = 1058 and to_year >= 2020 and event in ('split', 'merged')
order by to_year, n_countries desc, from_cluster_id, to_cluster_id;
