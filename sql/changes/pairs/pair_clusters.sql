-- One row per comparison, period and cluster of its last year: its members' share of world trade
-- over the period. Silent members count at their last known amounts.
create or replace macro krafty_internal.pair_clusters(pairs) as table
with traded as (
    select
        pair,
        is_later,
        case when is_later then to_cluster_id else from_cluster_id end as cluster_id,
        krafty_internal.exact_sum(case side when 'export' then amount + held_amount else 0 end)
            as exports,
        krafty_internal.exact_sum(case side when 'import' then amount + held_amount else 0 end)
            as imports,
        krafty_internal.exact_sum(held_amount) as held
    from krafty_internal.pair_years(pairs)
    join krafty_internal.trader_sides using (item_code, year)
    left join krafty_internal.pair_memberships(pairs) using (pair, country_code)
    group by 1, 2, 3
)

select
    pair,
    is_later,
    cluster_id,
    exports / sum(exports::decimal(38, 9)) over world::double as export_share,
    imports / sum(exports::decimal(38, 9)) over world::double as import_share,
    held / nullif(exports + imports, 0) as carried_share
from traded
window world as (partition by pair, is_later);
