-- Between which clusters did the wheat trade shift most from 2010 to 2023?
select
    exporter_cluster_name,
    importer_cluster_name,
    round(100 * from_world_share, 1) as percent_2010,
    round(100 * to_world_share, 1) as percent_2023
from compare_cluster_flows('wheat', 2010, 2023)
where rank <= 10
order by rank;
