-- One row per comparison and link between clusters. Matching clusters continued. A new cluster
-- split from the one that supplied most of its members, or else appeared; an old one merged into
-- the one that took most of its members, or else dissolved.
create or replace macro krafty_internal.cluster_events(pairs) as table
with links as (
    select
        *,
        bool_or(is_match) over (partition by pair, from_cluster_id) as has_lasted,
        bool_or(is_match) over (partition by pair, to_cluster_id) as is_old,
        is_match or not has_lasted and 2 * n_in_both > from_size as is_fate,
        is_match or not is_old and 2 * n_in_both > to_size as is_origin
    from krafty_internal.cluster_links(pairs)
),

events as (
    select
        pair, from_cluster_id, to_cluster_id, from_size, to_size, n_countries, jaccard,
        case when is_match then 'continued' when is_origin then 'split' else 'merged' end as event
    from links
    where is_fate or is_origin

    union all by name
    select pair, to_cluster_id, to_size, to_size as n_countries, 'appeared' as event
    from links
    group by all
    having to_cluster_id is not null and not bool_or(is_origin)

    union all by name
    select pair, from_cluster_id, from_size, from_size as n_countries, 'dissolved' as event
    from links
    group by all
    having from_cluster_id is not null and not bool_or(is_fate)
),

shares as materialized (
    from krafty_internal.pair_clusters(pairs)
)

select
    item_code,
    from_year,
    to_year,
    from_cluster_id,
    to_cluster_id,
    n_countries,
    event,
    jaccard,
    from_size as from_n_countries,
    to_size as to_n_countries,
    earlier.export_share as from_world_export_share,
    later.export_share as to_world_export_share,
    earlier.import_share as from_world_import_share,
    later.import_share as to_world_import_share,
    greatest(earlier.carried_share, later.carried_share) as carried_share
from events
join krafty_internal.pair_list(pairs) using (pair)
left join (from shares where not is_later) as earlier
    on earlier.pair = events.pair and earlier.cluster_id = from_cluster_id
left join (from shares where is_later) as later
    on later.pair = events.pair and later.cluster_id = to_cluster_id;
