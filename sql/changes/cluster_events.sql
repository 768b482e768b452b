-- One row per pair of years and link. Matching clusters continued. A new cluster split from the
-- one that supplied most of its members, or else appeared; an old one merged into the one that
-- took most of its members, or else dissolved.
create or replace macro krafty_internal.cluster_events(for_item, year_pairs) as table
with paired as materialized (
    select * from krafty_internal.pair_memberships(for_item, year_pairs)
),

links as materialized (
    select * from krafty_internal.match_clusters('paired')
),

old_clusters as (
    select from_year, to_year, from_cluster_id, count(*)::integer as from_size
    from paired
    anti join (select * from links where is_match) using (from_year, to_year, from_cluster_id)
    where from_cluster_id is not null
    group by all
),

new_clusters as (
    select from_year, to_year, to_cluster_id, count(*)::integer as to_size
    from paired
    anti join (select * from links where is_match) using (from_year, to_year, to_cluster_id)
    where to_cluster_id is not null
    group by all
),

linked as materialized (
    select
        from_year,
        to_year,
        from_cluster_id,
        to_cluster_id,
        n_countries,
        case
            when is_match then 'continued'
            when 2 * n_countries > to_size then 'split'
            when 2 * n_countries > from_size then 'merged'
        end as event,
        jaccard,
        is_match or 2 * n_countries > from_size as is_fate,
        is_match or 2 * n_countries > to_size as is_origin
    from links
    left join old_clusters using (from_year, to_year, from_cluster_id)
    left join new_clusters using (from_year, to_year, to_cluster_id)
),

events as (
    select * from linked where event is not null

    union all by name
    select from_year, to_year, to_cluster_id, to_size as n_countries, 'appeared' as event
    from new_clusters
    anti join (select * from linked where is_origin) using (from_year, to_year, to_cluster_id)

    union all by name
    select from_year, to_year, from_cluster_id, from_size as n_countries, 'dissolved' as event
    from old_clusters
    anti join (select * from linked where is_fate) using (from_year, to_year, from_cluster_id)
)

select
    for_item::integer as item_code,
    from_year,
    to_year,
    from_cluster_id,
    to_cluster_id,
    n_countries,
    event,
    jaccard
from events;
