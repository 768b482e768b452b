-- One row per item, year, exporting cluster and importing cluster with trade between them.
create or replace view cluster_flows as
with blocks as (
    select
        item_code,
        year,
        exporter_cluster_id,
        importer_cluster_id,
        krafty_internal.exact_sum(amount) as amount,
        count(*)::integer as n_routes
    from krafty_internal.clustered_routes
    group by all
)

select
    blocks.item_code,
    item,
    blocks.year,
    exporter_cluster_id,
    origin.cluster_name as exporter_cluster_name,
    importer_cluster_id,
    destination.cluster_name as importer_cluster_name,
    amount,
    unit,
    amount / world_amount as world_share,
    n_routes
from blocks
join krafty_internal.settled_years using (item_code, year)
join krafty_internal.item_measures using (item_code)
left join krafty_internal.fit_clusters as origin
    on origin.item_code = blocks.item_code
    and origin.year = blocks.year
    and origin.cluster_id = exporter_cluster_id
left join krafty_internal.fit_clusters as destination
    on destination.item_code = blocks.item_code
    and destination.year = blocks.year
    and destination.cluster_id = importer_cluster_id;
