-- One row per comparison and two clusters that share a country; a null cluster stands for those
-- that didn't trade. Two match when each is the other's best Jaccard overlap on the countries of
-- both years, and that is a fair part of both. A tie goes to the larger overlap and then to the one
-- with the lowest country code, so ids play no part.
create or replace macro krafty_internal.cluster_links(pairs) as table
with shared as (
    select
        pair,
        from_cluster_id,
        to_cluster_id,
        list(country_code) as country_codes,
        count(*)::integer as n_countries,
        count(from_cluster_id + to_cluster_id) as n_in_both,
        min(country_code) as first_code
    from krafty_internal.pair_memberships(pairs)
    group by pair, from_cluster_id, to_cluster_id
),

scored as (
    select
        *,
        sum(n_countries) over old_cluster::integer as from_size,
        sum(n_countries) over new_cluster::integer as to_size,
        nullif(n_in_both, 0)
            / (sum(n_in_both) over old_cluster + sum(n_in_both) over new_cluster - n_in_both)
            as jaccard
    from shared
    window
        old_cluster as (partition by pair, from_cluster_id),
        new_cluster as (partition by pair, to_cluster_id)
)

select
    scored.*,
    n_in_both > least_overlap * greatest(from_size, to_size)
        and row_number() over old_cluster = 1
        and row_number() over new_cluster = 1 as is_match
from scored
cross join krafty_internal.limits
window
    old_cluster as (
        partition by pair, from_cluster_id
        order by jaccard desc nulls last, n_countries desc, first_code
    ),
    new_cluster as (
        partition by pair, to_cluster_id
        order by jaccard desc nulls last, n_countries desc, first_code
    );
