-- One row per exporting and importing cluster of the later year, with its members in both years.
create or replace macro compare_cluster_flows(for_item, year_a, year_b) as table
with blocks as (
    select
        item_code,
        from_year,
        to_year,
        exporter_cluster_id,
        importer_cluster_id,
        krafty_internal.exact_sum(from_amount) as from_total,
        krafty_internal.exact_sum(to_amount) as to_total,
        greatest(krafty_internal.exact_sum(from_carried), krafty_internal.exact_sum(to_carried))
            as carried,
        list(
            struct_pack(exporter_code, importer_code)
            order by to_world_share - from_world_share, exporter_code, importer_code
        ) as by_gain
    from krafty_internal.cluster_routes(for_item, year_a, year_b)
    group by all
),

shares as (
    select
        *,
        from_total / nullif(sum(from_total::decimal(38, 9)) over (), 0) as from_world_share,
        to_total / nullif(sum(to_total::decimal(38, 9)) over (), 0) as to_world_share,
        to_world_share - from_world_share as share_change
    from blocks
)

select
    item_code,
    item,
    from_year,
    to_year,
    exporter_cluster_id,
    coalesce(origin.to_cluster_name, 'Former traders') as exporter_cluster_name,
    importer_cluster_id,
    coalesce(destination.to_cluster_name, 'Former traders') as importer_cluster_name,
    unit,
    from_total as from_amount,
    to_total as to_amount,
    from_world_share,
    to_world_share,
    share_change,
    row_number() over (
        order by abs(share_change) desc, exporter_cluster_id, importer_cluster_id
    )::integer as rank,
    carried / greatest(from_total, to_total) as carried_share,
    by_gain[case when share_change < 0 then 1 else -1 end]['exporter_code'] as top_exporter_code,
    by_gain[case when share_change < 0 then 1 else -1 end]['importer_code'] as top_importer_code
from shares
join krafty_internal.item_measures using (item_code)
left join (select *, to_cluster_id as exporter_cluster_id from krafty_internal.later_clusters)
    as origin using (item_code, to_year, exporter_cluster_id)
left join (select *, to_cluster_id as importer_cluster_id from krafty_internal.later_clusters)
    as destination using (item_code, to_year, importer_cluster_id)
order by rank;
