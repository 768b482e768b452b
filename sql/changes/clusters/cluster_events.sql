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
        case when is_later then to_cluster_id else from_cluster_id end as id,
        count(distinct country_code)::integer as size,
        count(distinct case when change in ('stayed', 'moved') then country_code end) as n_in_both,
        krafty_internal.exact_sum((side = 'export')::integer * (amount + held_amount)) as exports,
        krafty_internal.exact_sum((side = 'import')::integer * (amount + held_amount)) as imports,
        krafty_internal.exact_sum(held_amount) / nullif(exports + imports, 0) as carried_share
    from krafty_internal.trader_sides
    join krafty_internal.compared_years(comparisons) using (item_code, year)
    left join members using (comparison, country_code)
    group by 1, 2, 3
),

described as materialized (
    select
        *,
        sum(exports::decimal(38, 9)) over (partition by comparison, is_later)::double as world,
        count(*) over (partition by comparison, id) = 2 as is_in_both
    from traded
    qualify id is not null
),

links as materialized (
    select
        old.comparison,
        old,
        new,
        coalesce(n_shared, 0) as n_countries,
        old.id = new.id or not old.is_in_both and 2 * n_countries > old.size as is_fate,
        old.id = new.id or not new.is_in_both and 2 * n_countries > new.size as is_origin,
        case when old.id = new.id then 'continued' when is_origin then 'split' else 'merged' end
            as event
    from (from described where not is_later) as old
    join (from described where is_later) as new using (comparison)
    left join (
        select comparison, from_cluster_id, to_cluster_id, count(*)::integer as n_shared
        from members
        group by all
    ) as shared
        on (shared.comparison, from_cluster_id, to_cluster_id) = (old.comparison, old.id, new.id)
),

events as (
    from links where is_fate or is_origin
    union all by name
    select comparison, new, new['size'] as n_countries, 'appeared' as event
    from links group by all having not bool_or(is_origin)
    union all by name
    select comparison, old, old['size'] as n_countries, 'dissolved' as event
    from links group by all having not bool_or(is_fate)
)

select
    item_code,
    from_year,
    to_year,
    old['id'] as from_cluster_id,
    new['id'] as to_cluster_id,
    n_countries,
    event,
    n_countries / nullif(old['n_in_both'] + new['n_in_both'] - n_countries, 0) as jaccard,
    old['size'] as from_n_countries,
    new['size'] as to_n_countries,
    old['exports'] / old['world'] as from_world_export_share,
    new['exports'] / new['world'] as to_world_export_share,
    old['imports'] / old['world'] as from_world_import_share,
    new['imports'] / new['world'] as to_world_import_share,
    greatest(old['carried_share'], new['carried_share']) as carried_share
from events
join query_table(comparisons) using (comparison);
