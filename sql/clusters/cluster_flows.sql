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
),

shared as (
    select
        *,
        amount / sum(amount::decimal(38, 9)) over (partition by item_code, year)::double
            as world_share
    from blocks
)

select
    shared.item_code,
    item,
    shared.year,
    exporter_cluster_id,
    origin.cluster_name as exporter_cluster_name,
    importer_cluster_id,
    destination.cluster_name as importer_cluster_name,
    amount,
    unit,
    world_share,
    n_routes
from shared
join krafty_internal.item_measures using (item_code)
join krafty_internal.fit_clusters as origin
    on origin.item_code = shared.item_code
    and origin.year = shared.year
    and origin.cluster_id = exporter_cluster_id
join krafty_internal.fit_clusters as destination
    on destination.item_code = shared.item_code
    and destination.year = shared.year
    and destination.cluster_id = importer_cluster_id;
