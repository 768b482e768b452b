-- One row per side and cluster of the later year: compare_cluster_flows, added up at each end.
create or replace macro compare_cluster_trade(for_item, year_a, year_b) as table
with members as (
    select
        item_code, item, from_year, to_year, side, cluster_id, cluster_name, unit, country_code,
        from_world, to_world,
        krafty_internal.exact_sum(columns('_counted$|_carried$'))
    from (
        select
            *,
            unnest(['export', 'import']) as side,
            unnest([exporter_code, importer_code]) as country_code,
            unnest([exporter_cluster_id, importer_cluster_id]) as cluster_id,
            unnest([exporter_cluster_name, importer_cluster_name]) as cluster_name
        from krafty_internal.cluster_routes(for_item, year_a, year_b)
    )
    group by all
),

summed as (
    select
        item_code, item, from_year, to_year, side, cluster_id, cluster_name, unit,
        krafty_internal.exact_sum(from_counted) as from_amount,
        krafty_internal.exact_sum(to_counted) as to_amount,
        from_amount / max(from_world) as from_world_share,
        to_amount / max(to_world) as to_world_share,
        to_world_share - from_world_share as share_change,
        greatest(krafty_internal.exact_sum(from_carried), krafty_internal.exact_sum(to_carried))
            / greatest(from_amount, to_amount) as carried_share,
        list(country_code order by to_counted desc, from_counted desc, country_code)
            as member_codes,
        list({
            'top_country_code': country_code,
            'top_country': short_name,
            'from_top_country_share': from_counted / from_world,
            'to_top_country_share': to_counted / to_world
        } order by to_counted / to_world - from_counted / from_world, country_code) as by_gain
    from members
    join krafty_internal.areas using (country_code)
    group by 1, 2, 3, 4, 5, 6, 7, 8
)

select
    * exclude (by_gain),
    row_number() over (partition by side order by abs(share_change) desc, cluster_id)::integer
        as rank,
    unnest(by_gain[case when share_change < 0 then 1 else -1 end])
from summed
order by side, rank;
