-- One row per side and cluster of the later year: compare_cluster_flows, added up at each end.
create or replace macro compare_cluster_trade(for_item, year_a, year_b) as table
with ends as (
    select
        *,
        unnest(['export', 'import']) as side,
        unnest([exporter_code, importer_code]) as country_code,
        unnest([exporter_cluster_id, importer_cluster_id]) as to_cluster_id
    from krafty_internal.cluster_routes(for_item, year_a, year_b)
),

members as (
    select
        item_code,
        from_year,
        to_year,
        side,
        to_cluster_id,
        country_code,
        krafty_internal.exact_sum(columns('^(from|to)_(amount|carried)$'))
    from ends
    group by all
),

shares as (
    select
        *,
        from_amount / nullif(sum(from_amount::decimal(38, 9)) over world, 0) as from_share,
        to_amount / nullif(sum(to_amount::decimal(38, 9)) over world, 0) as to_share
    from members
    join krafty_internal.areas using (country_code)
    window world as (partition by side)
),

summed as (
    select
        item_code,
        from_year,
        to_year,
        side,
        to_cluster_id,
        krafty_internal.exact_sum(from_amount) as from_total,
        krafty_internal.exact_sum(to_amount) as to_total,
        greatest(krafty_internal.exact_sum(from_carried), krafty_internal.exact_sum(to_carried))
            as carried,
        list(country_code order by to_amount desc, from_amount desc, country_code) as member_codes,
        list(
            struct_pack(country_code, short_name, from_share, to_share)
            order by to_share - from_share, country_code
        ) as by_gain
    from shares
    group by all
),

changed as (
    select
        *,
        from_total / nullif(sum(from_total::decimal(38, 9)) over world, 0) as from_world_share,
        to_total / nullif(sum(to_total::decimal(38, 9)) over world, 0) as to_world_share,
        to_world_share - from_world_share as share_change,
        by_gain[case when share_change < 0 then 1 else -1 end] as leader
    from summed
    window world as (partition by side)
)

select
    item_code,
    item,
    from_year,
    to_year,
    side,
    to_cluster_id as cluster_id,
    coalesce(to_cluster_name, 'Former traders') as cluster_name,
    unit,
    from_total as from_amount,
    to_total as to_amount,
    from_world_share,
    to_world_share,
    share_change,
    row_number() over (partition by side order by abs(share_change) desc, to_cluster_id)::integer
        as rank,
    carried / greatest(from_total, to_total) as carried_share,
    member_codes,
    leader['country_code'] as top_country_code,
    leader['short_name'] as top_country,
    leader['from_share'] as from_top_country_share,
    leader['to_share'] as to_top_country_share
from changed
join krafty_internal.item_measures using (item_code)
left join krafty_internal.later_clusters using (item_code, to_year, to_cluster_id)
order by side, rank;
