-- The rows of supply_loss in `losses`, added up by cluster, in words.
with clusters as (
    select
        cluster_name,
        sum(direct_loss) as direct,
        sum(traced_loss) as traced,
        traced / nullif(any_value(cluster_supply), 0) as share,
        list(short_name order by coalesce(traced_loss, direct_loss) desc, country_code)[:3] as names
    from temp.losses
    where cluster_name is not null
    group by cluster_name
)

select
    cluster_name as cluster,
    coalesce(krafty_internal.percent(share), 'unknown') as "of supply",
    coalesce(krafty_internal.quantity(direct, 't'), 'unknown') as "direct loss",
    coalesce(krafty_internal.quantity(traced, 't'), 'unknown') as "traced loss",
    array_to_string(names, ', ') as "largest losers"
from clusters
order by share desc nulls last, direct desc nulls last, cluster_name;
