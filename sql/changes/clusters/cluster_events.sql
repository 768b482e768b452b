-- One row per comparison and link between clusters. An id that is in both years continued. A new
-- one split from the cluster that supplied most of its members, or else appeared. One that ended
-- merged into the cluster that took most of its members, or else dissolved.
create or replace macro krafty_internal.cluster_events(comparisons) as table
with members as materialized (
    from krafty_internal.memberships(comparisons)
),

-- Each year's own members, with their trade over its period. Silent ones count as they are held.
traded as (
    select
        comparison,
        is_later,
        case when is_later then to_cluster_id else from_cluster_id end as cluster_id,
        krafty_internal.exact_sum(case side when 'export' then amount + held_amount else 0 end)
            as exports,
        krafty_internal.exact_sum(case side when 'import' then amount + held_amount else 0 end)
            as imports,
        krafty_internal.exact_sum(held_amount) as held
    from krafty_internal.trader_sides
    join krafty_internal.compared_years(comparisons) using (item_code, year)
    left join members using (comparison, country_code)
    group by 1, 2, 3
),

shares as materialized (
    select
        comparison,
        is_later,
        cluster_id,
        exports / sum(exports::decimal(38, 9)) over world as export_share,
        imports / sum(exports::decimal(38, 9)) over world as import_share,
        held / nullif(exports + imports, 0) as carried_share
    from traded
    window world as (partition by comparison, is_later)
),

sizes as materialized (
    select
        comparison,
        cluster_id,
        nullif(count_if(not is_later), 0)::integer as from_size,
        nullif(count_if(is_later), 0)::integer as to_size,
        count_if(not is_later and is_in_both) as from_n_in_both,
        count_if(is_later and is_in_both) as to_n_in_both
    from (
        select
            comparison,
            unnest([from_cluster_id, to_cluster_id]) as cluster_id,
            unnest([false, true]) as is_later,
            change in ('stayed', 'moved') as is_in_both
        from members
    )
    where cluster_id is not null
    group by all
),

links as materialized (
    select
        old.comparison,
        old.cluster_id as from_cluster_id,
        new.cluster_id as to_cluster_id,
        old.from_size,
        new.to_size,
        coalesce(n_shared, 0)::integer as n_countries,
        n_countries / nullif(old.from_n_in_both + new.to_n_in_both - n_countries, 0) as jaccard,
        old.to_size is null and 2 * n_countries > old.from_size as is_merge,
        new.from_size is null and 2 * n_countries > new.to_size as is_split
    from (from sizes where from_size > 0) as old
    join (from sizes where to_size > 0) as new using (comparison)
    left join (
        select comparison, from_cluster_id, to_cluster_id, count(*) as n_shared
        from members
        group by all
    ) as shared
        on shared.comparison = old.comparison
        and shared.from_cluster_id = old.cluster_id
        and shared.to_cluster_id = new.cluster_id
    where old.cluster_id = new.cluster_id or is_merge or is_split
),

events as (
    select
        * exclude (is_merge, is_split),
        case when is_split then 'split' when is_merge then 'merged' else 'continued' end as event
    from links

    union all by name
    select comparison, to_cluster_id, to_size, to_size as n_countries, 'appeared' as event
    from (select *, cluster_id as to_cluster_id from sizes where from_size is null)
    anti join (from links where is_split) using (comparison, to_cluster_id)

    union all by name
    select comparison, from_cluster_id, from_size, from_size as n_countries, 'dissolved' as event
    from (select *, cluster_id as from_cluster_id from sizes where to_size is null)
    anti join (from links where is_merge) using (comparison, from_cluster_id)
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
join query_table(comparisons) using (comparison)
left join (from shares where not is_later) as earlier
    on earlier.comparison = events.comparison and earlier.cluster_id = from_cluster_id
left join (from shares where is_later) as later
    on later.comparison = events.comparison and later.cluster_id = to_cluster_id;
