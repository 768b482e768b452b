-- One row per item and pair of years in `judged`, which names a relation like judge_countries'
-- result. The adjusted Rand index is Hubert and Arabie's, from counts of pairs of countries.
create or replace macro krafty_internal.summarise_changes(judged) as table
with counts as (
    select
        item_code,
        from_year,
        to_year,
        count(distinct from_cluster_id)::integer as from_n_clusters,
        count(distinct to_cluster_id)::integer as to_n_clusters,
        count(*) filter (change = 'stayed')::integer as n_stayed,
        count(*) filter (change = 'moved')::integer as n_moved,
        count(*) filter (change = 'moved' and verdict = 'confirmed')::integer as n_confirmed,
        count(*) filter (change = 'moved' and verdict = 'uncertain')::integer as n_uncertain,
        count(*) filter (change = 'moved' and verdict = 'reporting_gap')::integer
            as n_reporting_gap,
        count(*) filter (change = 'entered')::integer as n_entered,
        count(*) filter (change = 'left')::integer as n_left,
        krafty_internal.exact_sum(amount_redirected)
            / nullif(krafty_internal.exact_sum(amount_compared), 0) as redirected_share
    from query_table(judged)
    group by all
),

cells as (
    select item_code, from_year, to_year, from_cluster_id, to_cluster_id, count(*) as n
    from query_table(judged)
    where change in ('stayed', 'moved')
    group by all
),

margins as (
    select
        *,
        sum(n) over (partition by item_code, from_year, to_year, from_cluster_id) as from_size,
        sum(n) over (partition by item_code, from_year, to_year, to_cluster_id) as to_size
    from cells
),

together as (
    select
        item_code,
        from_year,
        to_year,
        sum(n * (n - 1)) as in_both,
        sum(n * (from_size - 1)) as in_from,
        sum(n * (to_size - 1)) as in_to,
        sum(n) * (sum(n) - 1) as possible
    from margins
    group by all
)

select
    item_code,
    item,
    from_year,
    to_year,
    from_n_clusters,
    to_n_clusters,
    case
        when in_both = in_from and in_both = in_to then 1
        else 2 * (in_both * possible - in_from * in_to)
            / ((in_from + in_to) * possible - 2 * in_from * in_to)
    end as ari,
    n_stayed,
    n_moved,
    n_confirmed,
    n_uncertain,
    n_reporting_gap,
    n_entered,
    n_left,
    redirected_share
from counts
left join together using (item_code, from_year, to_year)
join krafty_internal.catalogue using (item_code);
