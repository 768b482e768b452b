-- One row per exporting and importing cluster of the later year, with its members in both years.
create or replace macro compare_cluster_flows(for_item, year_a, year_b) as table
with blocks as (
    select
        item_code, item, from_year, to_year,
        exporter_cluster_id, exporter_cluster_name, importer_cluster_id, importer_cluster_name,
        unit,
        krafty_internal.exact_sum(from_counted) as from_amount,
        krafty_internal.exact_sum(to_counted) as to_amount,
        from_amount / max(from_world) as from_world_share,
        to_amount / max(to_world) as to_world_share,
        to_world_share - from_world_share as share_change,
        greatest(krafty_internal.exact_sum(from_carried), krafty_internal.exact_sum(to_carried))
            / greatest(from_amount, to_amount) as carried_share,
        list(
            struct_pack(top_exporter_code := exporter_code, top_importer_code := importer_code)
            order by to_counted / to_world - from_counted / from_world, exporter_code, importer_code
        ) as by_gain
    from krafty_internal.cluster_routes(for_item, year_a, year_b)
    group by 1, 2, 3, 4, 5, 6, 7, 8, 9
)

select
    * exclude (by_gain),
    row_number() over (order by abs(share_change) desc, exporter_cluster_id, importer_cluster_id)
        ::integer as rank,
    unnest(by_gain[case when share_change < 0 then 1 else -1 end])
from blocks
order by rank;
